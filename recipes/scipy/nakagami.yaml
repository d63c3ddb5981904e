name: Nakagami
density: 2*nu^nu*y^(2*nu - 1)*exp(-nu*y^2)/(gamma(nu)*scale)
variables:
  x: (loc, oo)
parameters:
  nu: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
