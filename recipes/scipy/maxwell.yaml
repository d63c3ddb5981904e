name: Maxwell
density: sqrt(2/pi)*y^2*exp(-y^2/2)/scale
variables:
  x: (loc, oo)
parameters:
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
