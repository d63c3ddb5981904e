name: Half-normal
density: sqrt(2/pi)*exp(-y^2/2)/scale
variables:
  x: (loc, oo)
parameters:
  scale: positive
constants:
  loc: {domain: real, default: 0}
where:
  y: (x - loc)/scale
