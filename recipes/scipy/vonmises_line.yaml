name: Von Mises, on an interval
density: exp(kappa*cos(y))/(2*pi*besseli(0, kappa)*scale)
variables:
  x: (loc - pi*scale, loc + pi*scale)
parameters:
  kappa: positive
constants:
  loc: {domain: real, default: 0}
  scale: {domain: positive, default: 1}
where:
  y: (x - loc)/scale
