name: Truncated Weibull
density: c*y^(c - 1)*exp(-y^c)/((exp(-a^c) - exp(-b^c))*scale)
variables:
  x: (loc + a*scale, loc + b*scale)
parameters:
  c: positive
constants:
  a: nonnegative
  b: (a, oo)
  loc: {domain: real, default: 0}
  scale: {domain: positive, default: 1}
where:
  y: (x - loc)/scale
