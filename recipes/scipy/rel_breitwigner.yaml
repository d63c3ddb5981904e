name: Relativistic Breit-Wigner
density: 2*sqrt(2)*rho^2*r/(pi*sqrt(rho^2 + rho*r)*((y^2 - rho^2)^2 + rho^2)*scale)
variables:
  x: (loc, oo)
parameters:
  rho: positive
  scale: positive
constants:
  loc: {domain: real, default: 0}
where:
  y: (x - loc)/scale
  r: sqrt(1 + rho^2)
