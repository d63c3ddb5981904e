name: Binomial
description: The number of successes in n trials.
density: binomial(n, k)*p^k*(1 - p)^(n - k)
variables:
  k: 0..n
parameters:
  p: (0, 1)
constants:
  n: 1..oo
expect:
  metric:
    p,p: n/(p*(1 - p))
