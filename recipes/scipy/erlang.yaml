name: Erlang
density: y^(a - 1)*exp(-y)/(gamma(a)*scale)
variables:
  x: (loc, oo)
parameters:
  loc: real
  scale: positive
constants:
  a: 1..oo
where:
  y: (x - loc)/scale
