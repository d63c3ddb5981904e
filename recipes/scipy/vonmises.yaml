name: Von Mises
description: One turn of the circle. The scale sets its length, so it is a constant.
density: exp(kappa*cos(y))/(2*pi*besseli(0, kappa)*scale)
variables:
  x: (-pi*scale, pi*scale)
parameters:
  kappa: positive
  loc: real
constants:
  scale: {domain: positive, default: 1}
where:
  y: (x - loc)/scale
