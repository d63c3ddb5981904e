name: Generalized gamma
density: abs(c)*y^(c*a - 1)*exp(-y^c)/(gamma(a)*scale)
variables:
  x: (loc, oo)
parameters:
  a: positive
  c: real
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
