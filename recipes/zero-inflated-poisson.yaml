name: Zero-inflated Poisson
description: A Poisson count with an extra share w of zeros.
density: Piecewise((w + (1 - w)*exp(-lambda), Eq(k, 0)), ((1 - w)*lambda^k*exp(-lambda)/factorial(k), True))
variables:
  k: 0..oo
parameters:
  w: (0, 1)
  lambda: positive
