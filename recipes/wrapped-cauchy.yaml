name: Wrapped Cauchy
description: The Poisson kernel on the circle; its geometry is the Poincaré disc.
density: (1 - rho^2)/(2*pi*(1 + rho^2 - 2*rho*cos(x - mu)))
variables:
  x: (-pi, pi)
parameters:
  mu: (-pi, pi)
  rho: (0, 1)
expect:
  metric:
    mu,mu: 2*rho^2/(1 - rho^2)^2
    mu,rho: 0
    rho,rho: 2/(1 - rho^2)^2
  scalar_curvature: -4
