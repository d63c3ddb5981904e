name: Single erf neuron
description: One neuron with two standard normal inputs, the activation erf(u/sqrt(2)) and standard normal noise.
regression:
  layers: [2, 1]
  activation: erf
