name: Laplace
density: exp(-abs(y))/(2*scale)
variables:
  x: real
parameters:
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
