name: Half generalized normal
density: beta*exp(-y^beta)/(gamma(1/beta)*scale)
variables:
  x: (loc, oo)
parameters:
  beta: positive
  scale: positive
constants:
  loc: {domain: real, default: 0}
where:
  y: (x - loc)/scale
