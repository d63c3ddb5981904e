name: Skew normal
density: 2*exp(-y^2/2)*Phi(a*y)/(sqrt(2*pi)*scale)
variables:
  x: real
parameters:
  a: real
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
