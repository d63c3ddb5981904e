name: Finite Ising lattice
description: An L by L square lattice with periodic edges, in zero field.
hamiltonian: -Sum(J*s[i, j]*s[i + 1, j] + K*s[i, j]*s[i, j + 1], (i, 1, L), (j, 1, L))
variables:
  s: spins(L, L)
parameters:
  J: positive
  K: positive
constants:
  L: {domain: 2..6, default: 2}
