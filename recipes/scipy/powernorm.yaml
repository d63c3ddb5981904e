name: Power normal
density: c*exp(-y^2/2)*Phi(-y)^(c - 1)/(sqrt(2*pi)*scale)
variables:
  x: real
parameters:
  c: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
