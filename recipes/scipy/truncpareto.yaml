name: Truncated Pareto
density: b*y^(-b - 1)/((1 - c^(-b))*scale)
variables:
  x: (loc + scale, loc + c*scale)
parameters:
  b: real
constants:
  c: (1, oo)
  loc: {domain: real, default: 0}
  scale: {domain: positive, default: 1}
where:
  y: (x - loc)/scale
