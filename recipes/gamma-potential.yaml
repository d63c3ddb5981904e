name: Gamma potential
description: The gamma family from its log-partition function, by shape and rate.
potential: loggamma(a) - a*log(b)
parameters:
  a: positive
  b: positive
expect:
  metric:
    a,a: polygamma(1, a)
    a,b: -1/b
    b,b: a/b^2
