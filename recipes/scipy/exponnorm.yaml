name: Exponentially modified normal
density: exp(1/(2*K^2) - y/K)*erfc((1/K - y)/sqrt(2))/(2*K*scale)
variables:
  x: real
parameters:
  K: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
