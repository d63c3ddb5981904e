name: Rayleigh
description: Moving an edge has infinite information, so what moves one is a constant.
density: y*exp(-y^2/2)/scale
variables:
  x: (loc, oo)
parameters:
  scale: positive
constants:
  loc: {domain: real, default: 0}
where:
  y: (x - loc)/scale
