name: Rice
description: Moving an edge has infinite information, so what moves one is a constant.
density: y*exp(-(y^2 + b^2)/2)*besseli(0, b*y)/scale
variables:
  x: (loc, oo)
parameters:
  b: positive
  scale: positive
constants:
  loc: {domain: real, default: 0}
where:
  y: (x - loc)/scale
