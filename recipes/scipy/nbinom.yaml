name: Negative binomial
density: gamma(n + j)*p^n*(1 - p)^j/(gamma(n)*factorial(j))
variables:
  k: loc..oo
parameters:
  n: positive
  p: (0, 1)
constants:
  loc: {domain: integer, default: 0}
where:
  j: k - loc
