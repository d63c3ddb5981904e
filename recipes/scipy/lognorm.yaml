name: Log-normal
density: exp(-log(y)^2/(2*s^2))/(sqrt(2*pi)*s*y*scale)
variables:
  x: (loc, oo)
parameters:
  s: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
