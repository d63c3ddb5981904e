name: Skewed Cauchy
density: Piecewise((1/(1 + (y/(1 + a))^2), x >= loc), (1/(1 + (y/(1 - a))^2), True))/(pi*scale)
variables:
  x: real
parameters:
  a: (-1, 1)
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
