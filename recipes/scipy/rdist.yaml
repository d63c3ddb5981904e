name: R, or symmetric beta
density: (1 - y^2)^(c/2 - 1)/(beta(1/2, c/2)*scale)
variables:
  x: (loc - scale, loc + scale)
parameters:
  c: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
