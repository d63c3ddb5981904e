name: Cauchy
description: The Lorentzian line shape, which has no mean and yet a hyperbolic geometry.
density: 1/(pi*gamma*(1 + ((x - x0)/gamma)^2))
variables:
  x: real
parameters:
  x0: real
  gamma: positive
expect:
  metric:
    x0,x0: 1/(2*gamma^2)
    x0,gamma: 0
    gamma,gamma: 1/(2*gamma^2)
  scalar_curvature: -4
