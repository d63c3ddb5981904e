name: Generalized half-logistic
density: 2*t^(1/c - 1)/((1 + t^(1/c))^2*scale)
variables:
  x: (loc, loc + scale/c)
parameters:
  c: positive
  scale: positive
constants:
  loc: {domain: real, default: 0}
where:
  y: (x - loc)/scale
  t: 1 - c*y
