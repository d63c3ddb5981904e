name: Qubit
description: The mixed states of a two-level system, in the Bloch ball. The metric is that of half a unit 3-sphere.
density_matrix:
  - [(1 + z)/2, (x - I*y)/2]
  - [(x + I*y)/2, (1 - z)/2]
parameters:
  x: (-1, 1)
  y: (-1, 1)
  z: (-1, 1)
assume:
  - x^2 + y^2 + z^2 < 1
expect:
  scalar_curvature: 6
