name: Beta prime
description: The odds of a beta variable; it has the geometry of the beta family.
density: x^(a - 1)*(1 + x)^(-a - b)/beta(a, b)
variables:
  x: positive
parameters:
  a: positive
  b: positive
expect:
  metric:
    a,a: polygamma(1, a) - polygamma(1, a + b)
    a,b: -polygamma(1, a + b)
    b,b: polygamma(1, b) - polygamma(1, a + b)
