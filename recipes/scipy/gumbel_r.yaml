name: Gumbel, of maxima
density: exp(-y - exp(-y))/scale
variables:
  x: real
parameters:
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
