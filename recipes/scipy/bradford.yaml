name: Bradford
density: c/((1 + c*y)*log(1 + c)*scale)
variables:
  x: (loc, loc + scale)
parameters:
  c: positive
constants:
  loc: {domain: real, default: 0}
  scale: {domain: positive, default: 1}
where:
  y: (x - loc)/scale
