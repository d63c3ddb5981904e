name: Poisson
description: The number of rare events, by its mean.
density: lambda^k*exp(-lambda)/factorial(k)
variables:
  k: 0..oo
parameters:
  lambda: positive
expect:
  metric:
    lambda,lambda: 1/lambda
  amari_chentsov:
    lambda,lambda,lambda: 1/lambda^2
