name: Generalized exponential, of Ryu
description: The scale only divides a, b and c, so it is a constant.
density: (a + b*rise)*exp(-(a + b)*y + b*rise/c)/scale
variables:
  x: (loc, oo)
parameters:
  a: positive
  b: positive
  c: positive
constants:
  loc: {domain: real, default: 0}
  scale: {domain: positive, default: 1}
where:
  y: (x - loc)/scale
  rise: 1 - exp(-c*y)
