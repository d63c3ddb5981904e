name: Ising model on the kagome lattice
description: >-
  In zero field, per site. J couples the bonds of two directions, and K those of the third.
  Both include the inverse temperature.
potential: log(2) + Integral(log((C - a*cos(t) - a*cos(u) - b*cos(t + u))/4), (t, 0, 2*pi), (u, 0, 2*pi))/(24*pi^2)
parameters:
  J: positive
  K: positive
where:
  a: 2*sinh(2*J)^2*cosh(2*J)*(cosh(2*K) + sinh(2*K))
  b: 2*sinh(2*K)*(cosh(2*J)^2*sinh(2*K) + sinh(2*J)^2*cosh(2*K))
  C: (cosh(2*J)^2*cosh(2*K) + sinh(2*J)^2*sinh(2*K))^2 + 2*cosh(2*J)^2 + cosh(2*K)^2
