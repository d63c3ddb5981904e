name: Raised cosine
density: cos(y/2)^2/(pi*scale)
variables:
  x: (loc - pi*scale, loc + pi*scale)
parameters:
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
