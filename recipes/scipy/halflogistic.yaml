name: Half-logistic
density: 2*exp(-y)/((1 + exp(-y))^2*scale)
variables:
  x: (loc, oo)
parameters:
  scale: positive
constants:
  loc: {domain: real, default: 0}
where:
  y: (x - loc)/scale
