name: Bernoulli
density: p^j*(1 - p)^(1 - j)
variables:
  k: loc..loc + 1
parameters:
  p: (0, 1)
constants:
  loc: {domain: integer, default: 0}
where:
  j: k - loc
