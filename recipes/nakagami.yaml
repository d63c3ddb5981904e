name: Nakagami
description: The amplitude of a fading radio signal, by shape and mean power.
density: 2*m^m*x^(2*m - 1)*exp(-m*x^2/Omega)/(gamma(m)*Omega^m)
variables:
  x: positive
parameters:
  m: positive
  Omega: positive
expect:
  metric:
    m,m: polygamma(1, m) - 1/m
    m,Omega: 0
    Omega,Omega: m/Omega^2
