name: Fisher's non-central hypergeometric
density: binomial(n, j)*binomial(M - n, N - j)*odds^j
normalize: true
variables:
  k: loc + Max(0, N + n - M)..loc + Min(n, N)
parameters:
  odds: positive
constants:
  M: 2..oo
  n: 1..M - 1
  N: 1..M - 1
  loc: {domain: integer, default: 0}
where:
  j: k - loc
