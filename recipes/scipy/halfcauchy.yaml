name: Half-Cauchy
density: 2/(pi*(1 + y^2)*scale)
variables:
  x: (loc, oo)
parameters:
  scale: positive
constants:
  loc: {domain: real, default: 0}
where:
  y: (x - loc)/scale
