name: Curie-Weiss model
description: >-
  The mean-field ferromagnet, per spin. K and h are the coupling and the field times the inverse temperature.
  K is a constant, since the metric in both has rank 1.
potential: -K*m^2/2 + log(2*cosh(K*m + h))
parameters:
  h: positive
constants:
  K: positive
implicit:
  m: {equation: m = tanh(K*m + h), domain: "(0, 1)"}
