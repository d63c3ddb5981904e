name: Pareto
density: b*y^(-b - 1)/scale
variables:
  x: (loc + scale, oo)
parameters:
  b: positive
constants:
  loc: {domain: real, default: 0}
  scale: {domain: positive, default: 1}
where:
  y: (x - loc)/scale
