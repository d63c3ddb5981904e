name: Hyperbolic plane
description: The Poincaré half-plane.
metric:
  - [1/y^2, 0]
  - [0, 1/y^2]
parameters:
  x: real
  y: positive
expect:
  scalar_curvature: -2
