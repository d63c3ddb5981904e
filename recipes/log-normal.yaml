name: Log-normal
description: A variable whose logarithm is normal; it has the geometry of the normal family.
density: exp(-(log(x) - mu)^2/(2*sigma^2))/(x*sigma*sqrt(2*pi))
variables:
  x: positive
parameters:
  mu: real
  sigma: positive
expect:
  metric:
    mu,mu: 1/sigma^2
    mu,sigma: 0
    sigma,sigma: 2/sigma^2
  scalar_curvature: -1
