name: Categorical
description: One draw from K outcomes. Its geometry is a part of the sphere of radius 2.
probabilities: p
parameters:
  p: simplex(K)
constants:
  K: {domain: 2..oo, default: 3}
expect:
  scalar_curvature: (K - 1)*(K - 2)/4
