name: Kappa, of four parameters
description: Neither h nor k is 0.
density: Piecewise((0, t <= 0), (t^(1/k - 1)*u^(1/h - 1)/scale, (h < 0) | (y > (1 - abs(h)^(-k))/k)), (0, True))
variables:
  x: real
parameters:
  h: real
  k: real
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
  t: 1 - k*y
  u: 1 - h*t^(1/k)
