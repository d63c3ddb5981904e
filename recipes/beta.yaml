name: Beta
description: The conjugate prior of a probability, by its two shapes.
density: gamma(a + b)/(gamma(a)*gamma(b))*x^(a - 1)*(1 - x)^(b - 1)
variables:
  x: (0, 1)
parameters:
  a: positive
  b: positive
expect:
  metric:
    a,a: polygamma(1, a) - polygamma(1, a + b)
    a,b: -polygamma(1, a + b)
    b,b: polygamma(1, b) - polygamma(1, a + b)
