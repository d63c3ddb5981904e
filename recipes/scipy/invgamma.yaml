name: Inverse gamma
density: y^(-a - 1)*exp(-1/y)/(gamma(a)*scale)
variables:
  x: (loc, oo)
parameters:
  a: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
