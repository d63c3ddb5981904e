name: Generalized normal
density: beta*exp(-abs(y)^beta)/(2*gamma(1/beta)*scale)
variables:
  x: real
parameters:
  beta: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
