name: Moyal
density: exp(-(y + exp(-y))/2)/(sqrt(2*pi)*scale)
variables:
  x: real
parameters:
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
