name: Sphere
description: The round sphere of radius r, which fixes the sign of the curvature.
metric:
  - [r^2, 0]
  - [0, r^2*sin(theta)^2]
parameters:
  theta: (0, pi)
  phi: (0, 2*pi)
constants:
  r: positive
expect:
  scalar_curvature: 2/r^2
