name: Logit-normal
description: A proportion whose log-odds are normal.
density: exp(-(log(x/(1 - x)) - mu)^2/(2*sigma^2))/(x*(1 - x)*sigma*sqrt(2*pi))
variables:
  x: (0, 1)
parameters:
  mu: real
  sigma: positive
expect:
  scalar_curvature: -1
