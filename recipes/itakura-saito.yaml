name: Itakura-Saito divergence
description: A geometry from a two-point function, here one that compares two powers of a spectrum.
divergence: s_1/s_2 - log(s_1/s_2) - 1
parameters:
  s: positive
expect:
  metric: 1/s^2
