name: Asymmetric Laplace
density: Piecewise((exp(-kappa*y), x >= loc), (exp(y/kappa), True))/((kappa + 1/kappa)*scale)
variables:
  x: real
parameters:
  kappa: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
