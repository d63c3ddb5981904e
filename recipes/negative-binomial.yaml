name: Negative binomial
description: An overdispersed count with both parameters free; the information about r is a hypergeometric series.
density: gamma(k + r)/(gamma(r)*factorial(k))*p^r*(1 - p)^k
variables:
  k: 0..oo
parameters:
  r: positive
  p: (0, 1)
expect:
  metric:
    r,p: -1/p
    p,p: r/(p^2*(1 - p))
