name: Johnson SB
density: b*exp(-(a + b*log(y/(1 - y)))^2/2)/(sqrt(2*pi)*y*(1 - y)*scale)
variables:
  x: (loc, loc + scale)
parameters:
  a: real
  b: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
