name: Inverse gamma
description: The reciprocal of a gamma variable, the conjugate prior of a variance.
density: b^a*x^(-a - 1)*exp(-b/x)/gamma(a)
variables:
  x: positive
parameters:
  a: positive
  b: positive
expect:
  metric:
    a,a: polygamma(1, a)
    a,b: -1/b
    b,b: a/b^2
