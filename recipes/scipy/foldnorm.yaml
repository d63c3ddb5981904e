name: Folded normal
density: (exp(-(y - c)^2/2) + exp(-(y + c)^2/2))/(sqrt(2*pi)*scale)
variables:
  x: (loc, oo)
parameters:
  c: positive
  scale: positive
constants:
  loc: {domain: real, default: 0}
where:
  y: (x - loc)/scale
