name: Log-gamma
density: exp(c*y - exp(y))/(gamma(c)*scale)
variables:
  x: real
parameters:
  c: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
