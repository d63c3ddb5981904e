name: Pascal
description: The number of failures before success number r, with r known.
density: gamma(k + r)/(gamma(r)*factorial(k))*p^r*(1 - p)^k
variables:
  k: 0..oo
parameters:
  p: (0, 1)
constants:
  r: positive
expect:
  metric:
    p,p: r/(p^2*(1 - p))
