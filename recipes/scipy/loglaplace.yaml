name: Log-Laplace
density: Piecewise((y^(c - 1), y < 1), (y^(-c - 1), True))*c/(2*scale)
variables:
  x: (loc, oo)
parameters:
  c: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
