name: Power log-normal
density: c*exp(-w^2/2)*Phi(-w)^(c - 1)/(sqrt(2*pi)*s*y*scale)
variables:
  x: (loc, oo)
parameters:
  c: positive
  s: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
  w: log(y)/s
