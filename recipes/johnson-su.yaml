name: Johnson SU
description: A variable whose inverse hyperbolic sine is normal, at a fixed location and scale.
density: delta*exp(-(gamma + delta*asinh(x))^2/2)/sqrt(2*pi*(1 + x^2))
variables:
  x: real
parameters:
  gamma: real
  delta: positive
expect:
  scalar_curvature: -1
