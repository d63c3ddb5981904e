name: Linear regression
description: A straight line with normal noise, for standard normal inputs.
regression: a + b*x
variables:
  x: real
input_density: standard normal
noise: normal(sigma)
parameters:
  a: real
  b: real
  sigma: positive
expect:
  metric: diag(1, 1, 2)/sigma^2
