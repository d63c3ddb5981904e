name: Double Weibull
density: c*abs(y)^(c - 1)*exp(-abs(y)^c)/(2*scale)
variables:
  x: real
parameters:
  c: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
