name: Exponentiated Weibull
density: a*c*y^(c - 1)*exp(-y^c)*(1 - exp(-y^c))^(a - 1)/scale
variables:
  x: (loc, oo)
parameters:
  a: positive
  c: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
