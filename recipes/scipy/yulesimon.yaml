name: Yule-Simon
density: alpha*beta(j, alpha + 1)
variables:
  k: loc + 1..oo
parameters:
  alpha: positive
constants:
  loc: {domain: integer, default: 0}
where:
  j: k - loc
