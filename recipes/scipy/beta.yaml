name: Beta
density: y^(a - 1)*(1 - y)^(b - 1)/(beta(a, b)*scale)
variables:
  x: (loc, loc + scale)
parameters:
  a: positive
  b: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
