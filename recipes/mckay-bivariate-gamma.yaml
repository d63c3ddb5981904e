name: McKay bivariate gamma
description: Two ordered gamma variables with a common rate, from hydrology.
density: c^(a + b)*x^(a - 1)*(y - x)^(b - 1)*exp(-c*y)/(gamma(a)*gamma(b))
variables:
  x: positive
  y: (x, oo)
parameters:
  a: positive
  b: positive
  c: positive
expect:
  metric:
    a,a: polygamma(1, a)
    a,b: 0
    a,c: -1/c
    c,c: (a + b)/c^2
