name: Chi-squared
density: y^(df/2 - 1)*exp(-y/2)/(2^(df/2)*gamma(df/2)*scale)
variables:
  x: (loc, oo)
parameters:
  df: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
