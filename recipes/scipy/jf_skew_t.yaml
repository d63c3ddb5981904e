name: Skew t, of Jones and Faddy
density: (1 + t)^(a + 1/2)*(1 - t)^(b + 1/2)/(2^(a + b - 1)*beta(a, b)*sqrt(a + b)*scale)
variables:
  x: real
parameters:
  a: positive
  b: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
  t: y/sqrt(a + b + y^2)
