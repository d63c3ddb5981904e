name: Fisk, or log-logistic
density: c*y^(c - 1)/((1 + y^c)^2*scale)
variables:
  x: (loc, oo)
parameters:
  c: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
