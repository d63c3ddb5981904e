name: Hardy-Weinberg with inbreeding
description: Three genotypes by allele frequency p and inbreeding coefficient F.
probabilities:
  - p^2 + F*p*(1 - p)
  - 2*p*(1 - p)*(1 - F)
  - (1 - p)^2 + F*p*(1 - p)
parameters:
  p: (0, 1)
  F: (0, 1)
expect:
  scalar_curvature: 1/2
