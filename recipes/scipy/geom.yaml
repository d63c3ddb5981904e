name: Geometric
density: p*(1 - p)^(j - 1)
variables:
  k: loc + 1..oo
parameters:
  p: (0, 1)
constants:
  loc: {domain: integer, default: 0}
where:
  j: k - loc
