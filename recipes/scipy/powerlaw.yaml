name: Power function
density: a*y^(a - 1)/scale
variables:
  x: (loc, loc + scale)
parameters:
  a: positive
constants:
  loc: {domain: real, default: 0}
  scale: {domain: positive, default: 1}
where:
  y: (x - loc)/scale
