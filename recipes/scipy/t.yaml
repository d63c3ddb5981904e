name: Student's t
density: gamma((df + 1)/2)*(1 + y^2/df)^(-(df + 1)/2)/(sqrt(pi*df)*gamma(df/2)*scale)
variables:
  x: real
parameters:
  df: positive
  loc: real
  scale: positive
where:
  y: (x - loc)/scale
