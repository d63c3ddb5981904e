name: Mielke's beta-kappa, or Dagum
density: k*y^(k - 1)*(1 + y^s)^(-1 - k/s)/scale
variables:
  x: (loc, oo)
parameters:
  k: positive
  s: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
