name: Double gamma
density: abs(y)^(a - 1)*exp(-abs(y))/(2*gamma(a)*scale)
variables:
  x: real
parameters:
  a: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
