name: Zipf, or zeta
density: j^(-a)/zeta(a)
variables:
  k: loc + 1..oo
parameters:
  a: (1, oo)
constants:
  loc: {domain: integer, default: 0}
where:
  j: k - loc
