name: Crystal Ball
density: Piecewise((exp(-y^2/2), y > -beta), (tail, True))/(mass*scale)
variables:
  x: real
parameters:
  beta: positive
  m: (1, oo)
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
  tail: exp(-beta^2/2)*(1 - beta*(beta + y)/m)^(-m)
  mass: m*exp(-beta^2/2)/(beta*(m - 1)) + sqrt(2*pi)*Phi(beta)
