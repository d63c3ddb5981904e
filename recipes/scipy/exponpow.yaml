name: Exponential power, of Smith and Bain
density: b*y^(b - 1)*exp(1 + y^b - exp(y^b))/scale
variables:
  x: (loc, oo)
parameters:
  b: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
