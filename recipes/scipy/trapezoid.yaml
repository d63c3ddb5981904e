name: Trapezoidal
description: Moving an edge has infinite information, so what moves one is a constant.
density: Piecewise((y/c, y < c), (1, y < d), ((1 - y)/(1 - d), True))*2/((1 + d - c)*scale)
variables:
  x: (loc, loc + scale)
parameters:
  c: (0, 1)
  d: (c, 1)
constants:
  loc: {domain: real, default: 0}
  scale: {domain: positive, default: 1}
where:
  y: (x - loc)/scale
