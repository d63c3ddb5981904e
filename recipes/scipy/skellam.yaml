name: Skellam
density: exp(-mu1 - mu2)*(mu1/mu2)^(j/2)*besseli(j, 2*sqrt(mu1*mu2))
variables:
  k: integer
parameters:
  mu1: positive
  mu2: positive
constants:
  loc: {domain: integer, default: 0}
where:
  j: k - loc
