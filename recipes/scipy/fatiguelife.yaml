name: Birnbaum-Saunders fatigue life
density: (y + 1)*exp(-(y - 1)^2/(2*c^2*y))/(2*c*sqrt(2*pi)*y^(3/2)*scale)
variables:
  x: (loc, oo)
parameters:
  c: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
