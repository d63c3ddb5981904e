name: Cauchy
density: 1/(pi*(1 + y^2)*scale)
variables:
  x: real
parameters:
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
