name: Burr type XII
density: c*d*y^(c - 1)*(1 + y^c)^(-d - 1)/scale
variables:
  x: (loc, oo)
parameters:
  c: positive
  d: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
