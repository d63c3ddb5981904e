name: Binomial
density: binomial(n, j)*p^j*(1 - p)^(n - j)
variables:
  k: loc..loc + n
parameters:
  p: (0, 1)
constants:
  n: 1..oo
  loc: {domain: integer, default: 0}
where:
  j: k - loc
