name: Generalized hyperbolic
density: (a^2 - b^2)^(p/2)*(r/a)^(p - 1/2)*besselk(p - 1/2, a*r)*exp(b*y)/(mass*scale)
variables:
  x: real
parameters:
  p: real
  a: positive
  b: (-a, a)
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
  r: sqrt(1 + y^2)
  mass: sqrt(2*pi)*besselk(p, sqrt(a^2 - b^2))
