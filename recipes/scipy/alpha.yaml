name: Alpha
density: exp(-(a - 1/y)^2/2)/(sqrt(2*pi)*Phi(a)*y^2*scale)
variables:
  x: (loc, oo)
parameters:
  a: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
