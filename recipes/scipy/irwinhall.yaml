name: Irwin-Hall
description: The sum of n uniform variables. Give n a value.
density: Sum((-1)^j*binomial(n, j)*Max(y - j, 0)^(n - 1), (j, 0, n))/(factorial(n - 1)*scale)
variables:
  x: (loc, loc + n*scale)
parameters:
  loc: real
  scale: positive
constants:
  n: 2..oo
where:
  y: (x - loc)/scale
