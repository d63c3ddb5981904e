name: Normal inverse Gaussian
density: a*besselk(1, a*r)*exp(sqrt(a^2 - b^2) + b*y)/(pi*r*scale)
variables:
  x: real
parameters:
  a: positive
  b: (-a, a)
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
  r: sqrt(1 + y^2)
