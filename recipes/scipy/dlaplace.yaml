name: Discrete Laplace
density: tanh(a/2)*exp(-a*abs(j))
variables:
  k: integer
parameters:
  a: positive
constants:
  loc: {domain: integer, default: 0}
where:
  j: k - loc
