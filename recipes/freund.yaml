name: Freund bivariate exponential
description: The lifetimes of two components, each of which changes its rate when the other fails.
density: Piecewise((a1*b2*exp(-b2*y - (a1 + a2 - b2)*x), x < y), (a2*b1*exp(-b1*x - (a1 + a2 - b1)*y), True))
variables:
  x: positive
  y: positive
parameters:
  a1: positive
  a2: positive
  b1: positive
  b2: positive
expect:
  scalar_curvature: 3/2
