name: Quartic oscillator
description: The Boltzmann weight of a particle in a tilted quartic well; its moments have no closed form.
density: exp(a*x - b*x^2 - x^4)
normalize: true
variables:
  x: real
parameters:
  a: real
  b: real
