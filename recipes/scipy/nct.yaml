name: Non-central t
density: df^(df/2)*exp(-nc^2/2)*(even + odd)/(sqrt(pi)*gamma(df/2)*(df + y^2)^((df + 1)/2)*scale)
variables:
  x: real
parameters:
  df: positive
  nc: real
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
  w: nc*y/sqrt(2*(df + y^2))
  even: gamma((df + 1)/2)*hyper([(df + 1)/2], [1/2], w^2)
  odd: 2*w*gamma(df/2 + 1)*hyper([df/2 + 1], [3/2], w^2)
