name: F, of Fisher and Snedecor
density: (dfn/dfd)^(dfn/2)*y^(dfn/2 - 1)*(1 + dfn*y/dfd)^(-(dfn + dfd)/2)/(beta(dfn/2, dfd/2)*scale)
variables:
  x: (loc, oo)
parameters:
  dfn: positive
  dfd: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
