name: Beta negative binomial
density: binomial(n + j - 1, j)*beta(a + n, b + j)/beta(a, b)
variables:
  k: loc..oo
parameters:
  a: positive
  b: positive
constants:
  n: 1..oo
  loc: {domain: integer, default: 0}
where:
  j: k - loc
