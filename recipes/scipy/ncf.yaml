name: Non-central F
density: central*exp(-nc/2)*hyper([(dfn + dfd)/2], [dfn/2], nc*dfn*y/(2*(dfd + dfn*y)))/scale
variables:
  x: (loc, oo)
parameters:
  dfn: positive
  dfd: positive
  nc: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
  central: (dfn/dfd)^(dfn/2)*y^(dfn/2 - 1)*(1 + dfn*y/dfd)^(-(dfn + dfd)/2)/beta(dfn/2, dfd/2)
