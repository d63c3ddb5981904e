name: Geometric
description: The number of trials up to the first success.
density: p*(1 - p)^(k - 1)
variables:
  k: 1..oo
parameters:
  p: (0, 1)
expect:
  metric:
    p,p: 1/(p^2*(1 - p))
