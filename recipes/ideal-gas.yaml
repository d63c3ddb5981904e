name: Ideal gas
description: The grand potential of a classical ideal gas in unit volume; its geometry is flat.
potential: exp(nu)/beta^(3/2)
parameters:
  beta: positive
  nu: real
expect:
  scalar_curvature: 0
