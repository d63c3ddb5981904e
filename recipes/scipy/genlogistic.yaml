name: Generalized logistic, type I
density: c*exp(-y)*(1 + exp(-y))^(-c - 1)/scale
variables:
  x: real
parameters:
  c: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
