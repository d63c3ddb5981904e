name: Ising chain
description: The endless chain with coupling K in a field h, per site.
reference: H. Janyszek and R. Mrugała, Phys. Rev. A 39, 6515 (1989)
transfer_matrix:
  - [exp(K + h), exp(-K)]
  - [exp(-K), exp(K - h)]
parameters:
  K: real
  h: real
expect:
  scalar_curvature: 1 + cosh(h)/sqrt(sinh(h)^2 + exp(-4*K))
