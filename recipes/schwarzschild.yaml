name: Schwarzschild
description: The spacetime outside a spherical mass, a Lorentzian metric whose Ricci tensor vanishes.
metric:
  - [2*M/r - 1, 0, 0, 0]
  - [0, 1/(1 - 2*M/r), 0, 0]
  - [0, 0, r^2, 0]
  - [0, 0, 0, r^2*sin(theta)^2]
parameters:
  t: real
  r: (2*M, oo)
  theta: (0, pi)
  phi: (0, 2*pi)
constants:
  M: positive
expect:
  scalar_curvature: 0
