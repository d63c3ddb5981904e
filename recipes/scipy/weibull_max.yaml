name: Weibull, of maxima
density: c*(-y)^(c - 1)*exp(-(-y)^c)/scale
variables:
  x: (-oo, loc)
parameters:
  c: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
