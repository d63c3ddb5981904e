name: Kappa, of three parameters
density: a*(a + y^a)^(-1/a - 1)/scale
variables:
  x: (loc, oo)
parameters:
  a: positive
  scale: positive
constants:
  loc: {domain: real, default: 0}
where:
  y: (x - loc)/scale
