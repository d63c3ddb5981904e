name: Planck, or discrete exponential
density: (1 - exp(-lambda_))*exp(-lambda_*j)
variables:
  k: loc..oo
parameters:
  lambda_: positive
constants:
  loc: {domain: integer, default: 0}
where:
  j: k - loc
