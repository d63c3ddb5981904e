name: Inverse Weibull, or Fréchet
density: c*y^(-c - 1)*exp(-y^(-c))/scale
variables:
  x: (loc, oo)
parameters:
  c: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
