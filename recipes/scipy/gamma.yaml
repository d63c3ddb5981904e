name: Gamma
density: y^(a - 1)*exp(-y)/(gamma(a)*scale)
variables:
  x: (loc, oo)
parameters:
  a: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
