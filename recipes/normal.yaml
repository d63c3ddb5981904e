name: Normal
density: exp(-(x - mu)^2/(2*sigma^2))/(sigma*sqrt(2*pi))
variables:
  x: real
parameters:
  mu: real
  sigma: positive
