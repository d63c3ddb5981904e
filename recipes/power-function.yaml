name: Power function
description: A power law on the unit interval; for whole a, the largest of that many uniform variables.
density: a*x^(a - 1)
variables:
  x: (0, 1)
parameters:
  a: positive
expect:
  metric:
    a,a: 1/a^2
