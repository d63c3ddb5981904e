name: Logistic
density: exp(-y)/((1 + exp(-y))^2*scale)
variables:
  x: real
parameters:
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
