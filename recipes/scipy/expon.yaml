name: Exponential
density: exp(-y)/scale
variables:
  x: (loc, oo)
parameters:
  scale: positive
constants:
  loc: {domain: real, default: 0}
where:
  y: (x - loc)/scale
