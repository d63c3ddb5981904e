name: Logistic
description: The location-scale family whose distribution function is the sigmoid.
density: exp(-z)/(sigma*(1 + exp(-z))^2)
variables:
  x: real
parameters:
  mu: real
  sigma: positive
where:
  z: (x - mu)/sigma
expect:
  metric:
    mu,mu: 1/(3*sigma^2)
    mu,sigma: 0
    sigma,sigma: (pi^2 + 3)/(9*sigma^2)
  scalar_curvature: -18/(pi^2 + 3)
