name: Two spins
description: Two coupled spins in a field, with the partition function left to be found.
density: exp(J*(2*a - 1)*(2*b - 1) + h*(2*a + 2*b - 2))
normalize: true
variables:
  a: 0..1
  b: 0..1
parameters:
  J: real
  h: real
expect:
  scalar_curvature: 1/2
