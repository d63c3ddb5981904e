name: Generalized inverse Gaussian
density: y^(p - 1)*exp(-b*(y + 1/y)/2)/(2*besselk(p, b)*scale)
variables:
  x: (loc, oo)
parameters:
  p: real
  b: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
