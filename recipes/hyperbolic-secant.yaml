name: Hyperbolic secant
description: A location-scale family that is its own Fourier transform, like the normal.
density: 1/(2*sigma*cosh(pi*z/2))
variables:
  x: real
parameters:
  mu: real
  sigma: positive
where:
  z: (x - mu)/sigma
expect:
  metric:
    mu,mu: pi^2/(8*sigma^2)
    mu,sigma: 0
