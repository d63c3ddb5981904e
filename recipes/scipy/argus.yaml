name: ARGUS
description: Moving an edge has infinite information, so what moves one is a constant.
density: chi^3*y*sqrt(1 - y^2)*exp(-chi^2*(1 - y^2)/2)/(mass*scale)
variables:
  x: (loc, loc + scale)
parameters:
  chi: positive
constants:
  loc: {domain: real, default: 0}
  scale: {domain: positive, default: 1}
where:
  y: (x - loc)/scale
  mass: sqrt(pi/2)*erf(chi/sqrt(2)) - chi*exp(-chi^2/2)
