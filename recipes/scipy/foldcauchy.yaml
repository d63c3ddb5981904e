name: Folded Cauchy
density: (1/(1 + (y - c)^2) + 1/(1 + (y + c)^2))/(pi*scale)
variables:
  x: (loc, oo)
parameters:
  c: positive
  scale: positive
constants:
  loc: {domain: real, default: 0}
where:
  y: (x - loc)/scale
