name: Truncated normal
description: Each of SciPy's parameters moves an edge, so the edges lower and upper are held in place of a and b.
density: exp(-y^2/2)/(sqrt(2*pi)*(Phi(b) - Phi(a))*scale)
variables:
  x: (lower, upper)
parameters:
  loc: real
  scale: positive
constants:
  lower: real
  upper: (lower, oo)
where:
  y: (x - loc)/scale
  a: (lower - loc)/scale
  b: (upper - loc)/scale
