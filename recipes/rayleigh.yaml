name: Rayleigh
description: The length of a centred isotropic normal vector in the plane.
density: x/sigma^2*exp(-x^2/(2*sigma^2))
variables:
  x: positive
parameters:
  sigma: positive
expect:
  metric:
    sigma,sigma: 4/sigma^2
