name: Half-normal
description: The absolute value of a centred normal variable.
density: sqrt(2/pi)*exp(-x^2/(2*sigma^2))/sigma
variables:
  x: positive
parameters:
  sigma: positive
expect:
  metric:
    sigma,sigma: 2/sigma^2
