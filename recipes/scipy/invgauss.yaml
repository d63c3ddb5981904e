name: Inverse Gaussian
density: exp(-(y - mu)^2/(2*mu^2*y))/(sqrt(2*pi)*y^(3/2)*scale)
variables:
  x: (loc, oo)
parameters:
  mu: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
