name: Nile hyperbola
description: Fisher's problem of the Nile, two exponential variables with reciprocal rates.
density: exp(-theta*x - y/theta)
variables:
  x: positive
  y: positive
parameters:
  theta: positive
expect:
  metric:
    theta,theta: 2/theta^2
