name: Pareto
description: A power tail above a known threshold m.
density: a*m^a/x^(a + 1)
variables:
  x: (m, oo)
parameters:
  a: positive
constants:
  m: positive
expect:
  metric:
    a,a: 1/a^2
