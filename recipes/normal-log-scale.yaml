name: Normal by its log scale
description: The normal family in other coordinates.
family: normal
parameters:
  mu: real
  s: real
substitute:
  sigma: exp(s)
expect:
  scalar_curvature: -1
