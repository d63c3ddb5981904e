name: Zipfian
density: j^(-a)/harmonic(n, a)
variables:
  k: loc + 1..loc + n
parameters:
  a: positive
constants:
  n: 2..oo
  loc: {domain: integer, default: 0}
where:
  j: k - loc
