name: Reciprocal inverse Gaussian
density: exp(-(1 - mu*y)^2/(2*mu^2*y))/(sqrt(2*pi*y)*scale)
variables:
  x: (loc, oo)
parameters:
  mu: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
