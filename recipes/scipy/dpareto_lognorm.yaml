name: Double Pareto log-normal
description: The scale only shifts u, so it is a constant.
density: a*b*(right + left)/((a + b)*y*scale)
variables:
  x: (loc, oo)
parameters:
  u: real
  s: positive
  a: positive
  b: positive
  loc: real
constants:
  scale: {domain: positive, default: 1}
where:
  y: (x - loc)/scale
  w: (log(y) - u)/s
  right: exp(a^2*s^2/2 - a*s*w)*Phi(w - a*s)
  left: exp(b^2*s^2/2 + b*s*w)*Phi(-w - b*s)
