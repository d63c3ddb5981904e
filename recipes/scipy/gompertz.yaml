name: Gompertz
density: c*exp(y - c*(exp(y) - 1))/scale
variables:
  x: (loc, oo)
parameters:
  c: positive
  scale: positive
constants:
  loc: {domain: real, default: 0}
where:
  y: (x - loc)/scale
