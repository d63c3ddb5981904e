name: Two-dimensional Ising model
description: The square lattice in zero field, per site. J and K are the two couplings times the inverse temperature.
reference: L. Onsager, Phys. Rev. 65, 117 (1944)
potential: log(2) + Integral(log(C - a*cos(t) - b*cos(u)), (t, 0, pi), (u, 0, pi))/(2*pi^2)
parameters:
  J: positive
  K: positive
where:
  a: sinh(2*J)
  b: sinh(2*K)
  C: cosh(2*J)*cosh(2*K)
