name: Normal mixture
description: Two unit normal components at 0 and m, with weights w and 1 - w; its information has no closed form.
density: (w*exp(-x^2/2) + (1 - w)*exp(-(x - m)^2/2))/sqrt(2*pi)
variables:
  x: real
parameters:
  w: (0, 1)
  m: positive
