name: Inverse Gaussian
description: The first passage time of a Brownian motion with drift, by mean and shape.
density: sqrt(lambda/(2*pi*x^3))*exp(-lambda*(x - mu)^2/(2*mu^2*x))
variables:
  x: positive
parameters:
  mu: positive
  lambda: positive
expect:
  metric:
    mu,mu: lambda/mu^3
    mu,lambda: 0
    lambda,lambda: 1/(2*lambda^2)
  scalar_curvature: -1
