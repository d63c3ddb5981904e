name: Yang-Mills instanton
description: The action density of one instanton in four dimensions, by its centre and size. Its geometry is Euclidean AdS5.
density: 6/pi^2*rho^4/(q + rho^2)^4
variables:
  x: vector(4)
parameters:
  a: vector(4)
  rho: positive
where:
  q: Sum((x[i] - a[i])^2, (i, 1, 4))
expect:
  scalar_curvature: -25/4
