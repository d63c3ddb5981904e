name: Wrapped Cauchy
density: (1 - c^2)/(2*pi*(1 + c^2 - 2*c*cos(y))*scale)
variables:
  x: (loc, loc + 2*pi*scale)
parameters:
  c: (0, 1)
constants:
  loc: {domain: real, default: 0}
  scale: {domain: positive, default: 1}
where:
  y: (x - loc)/scale
