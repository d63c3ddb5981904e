name: Johnson SU
density: b*exp(-(a + b*asinh(y))^2/2)/(sqrt(2*pi)*sqrt(1 + y^2)*scale)
variables:
  x: real
parameters:
  a: real
  b: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
