name: Ising model on the honeycomb lattice
description: >-
  In zero field, per site. J couples the bonds of two directions, and K those of the third.
  Both include the inverse temperature.
potential: log(2) + Integral(log((C - a*cos(t) - a*cos(u) - b*cos(t + u))/2), (t, 0, 2*pi), (u, 0, 2*pi))/(16*pi^2)
parameters:
  J: positive
  K: positive
where:
  a: sinh(2*J)*sinh(2*K)
  b: sinh(2*J)^2
  C: 1 + cosh(2*J)^2*cosh(2*K)
