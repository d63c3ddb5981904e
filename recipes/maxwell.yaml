name: Maxwell
description: The speed of a molecule of an ideal gas.
density: sqrt(2/pi)*x^2*exp(-x^2/(2*a^2))/a^3
variables:
  x: positive
parameters:
  a: positive
expect:
  metric:
    a,a: 6/a^2
