name: Trinomial
description: Three outcomes; the geometry is an octant of a sphere of radius 2.
probabilities:
  - p
  - q
  - 1 - p - q
parameters:
  p: (0, 1)
  q: (0, 1)
assume:
  - p + q < 1
expect:
  scalar_curvature: 1/2
