name: Bernoulli
description: One trial that succeeds with probability p.
density: p^x*(1 - p)^(1 - x)
variables:
  x: 0..1
parameters:
  p: (0, 1)
expect:
  metric:
    p,p: 1/(p*(1 - p))
