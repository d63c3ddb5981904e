name: Beta-binomial
density: binomial(n, j)*beta(j + a, n - j + b)/beta(a, b)
variables:
  k: loc..loc + n
parameters:
  a: positive
  b: positive
constants:
  n: 1..oo
  loc: {domain: integer, default: 0}
where:
  j: k - loc
