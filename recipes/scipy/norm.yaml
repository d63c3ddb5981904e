name: Normal, or Gaussian
density: exp(-y^2/2)/(sqrt(2*pi)*scale)
variables:
  x: real
parameters:
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
