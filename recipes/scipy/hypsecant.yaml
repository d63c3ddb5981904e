name: Hyperbolic secant
density: 1/(pi*cosh(y)*scale)
variables:
  x: real
parameters:
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
