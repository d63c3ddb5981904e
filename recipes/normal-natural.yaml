name: Normal in natural parameters
description: The Gaussian kernel in its natural parameters, with the constant left to be found.
density: exp(a*x + b*x^2)
normalize: true
variables:
  x: real
parameters:
  a: real
  b: negative
expect:
  scalar_curvature: -1
