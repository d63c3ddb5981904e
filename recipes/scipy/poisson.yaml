name: Poisson
density: mu^j*exp(-mu)/factorial(j)
variables:
  k: loc..oo
parameters:
  mu: positive
constants:
  loc: {domain: integer, default: 0}
where:
  j: k - loc
