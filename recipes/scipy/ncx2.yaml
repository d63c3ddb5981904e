name: Non-central chi-squared
density: (y/nc)^(df/4 - 1/2)*exp(-(y + nc)/2)*besseli(df/2 - 1, sqrt(nc*y))/(2*scale)
variables:
  x: (loc, oo)
parameters:
  df: positive
  nc: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
