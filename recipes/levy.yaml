name: Lévy
description: The first passage time of a Brownian motion without drift.
density: sqrt(c/(2*pi))*exp(-c/(2*x))/x^(3/2)
variables:
  x: positive
parameters:
  c: positive
expect:
  metric:
    c,c: 1/(2*c^2)
