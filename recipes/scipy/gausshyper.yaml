name: Gauss hypergeometric
density: y^(a - 1)*(1 - y)^(b - 1)*(1 + z*y)^(-c)/(mass*scale)
variables:
  x: (loc, loc + scale)
parameters:
  a: positive
  b: positive
  c: real
  z: (-1, oo)
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
  mass: beta(a, b)*hyper([c, a], [a + b], -z)
