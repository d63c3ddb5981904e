name: Gibrat
density: exp(-log(y)^2/2)/(sqrt(2*pi)*y*scale)
variables:
  x: (loc, oo)
parameters:
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
