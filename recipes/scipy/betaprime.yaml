name: Beta prime
density: y^(a - 1)*(1 + y)^(-a - b)/(beta(a, b)*scale)
variables:
  x: (loc, oo)
parameters:
  a: positive
  b: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
