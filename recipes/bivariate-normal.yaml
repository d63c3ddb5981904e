name: Bivariate normal
description: Two correlated normal variables, by means, standard deviations and correlation.
density: exp(-(u^2 - 2*rho*u*v + v^2)/(2*(1 - rho^2)))/(2*pi*s1*s2*sqrt(1 - rho^2))
variables:
  x: real
  y: real
parameters:
  m1: real
  m2: real
  s1: positive
  s2: positive
  rho: (-1, 1)
where:
  u: (x - m1)/s1
  v: (y - m2)/s2
expect:
  scalar_curvature: -9/2
