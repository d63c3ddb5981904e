name: Logarithmic series
density: -p^j/(j*log(1 - p))
variables:
  k: loc + 1..oo
parameters:
  p: (0, 1)
constants:
  loc: {domain: integer, default: 0}
where:
  j: k - loc
