name: Wald
density: exp(-(y - 1)^2/(2*y))/(sqrt(2*pi)*y^(3/2)*scale)
variables:
  x: (loc, oo)
parameters:
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
