name: Lomax
density: c*(1 + y)^(-c - 1)/scale
variables:
  x: (loc, oo)
parameters:
  c: positive
  scale: positive
constants:
  loc: {domain: real, default: 0}
where:
  y: (x - loc)/scale
