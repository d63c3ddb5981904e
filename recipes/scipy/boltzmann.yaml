name: Boltzmann, or truncated geometric
density: (1 - exp(-lambda_))*exp(-lambda_*j)/(1 - exp(-lambda_*N))
variables:
  k: loc..loc + N - 1
parameters:
  lambda_: positive
constants:
  N: 2..oo
  loc: {domain: integer, default: 0}
where:
  j: k - loc
