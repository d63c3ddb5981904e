name: Exponential
description: The waiting time of a Poisson process, by its rate.
density: lambda*exp(-lambda*x)
variables:
  x: positive
parameters:
  lambda: positive
expect:
  metric:
    lambda,lambda: 1/lambda^2
  amari_chentsov:
    lambda,lambda,lambda: -2/lambda^3
