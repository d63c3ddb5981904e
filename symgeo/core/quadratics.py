"""The parts of a formula that are polynomials of degree at most two in its variables, as they are written."""

from collections.abc import Callable, Collection
from math import inf

import sympy as sp


def with_quadratics_replaced(
    formula: sp.Expr, variables: Collection[sp.Basic], image: Callable[[sp.Expr], sp.Expr]
) -> sp.Expr:
    """Each largest such part gives way to its `image`. A sum that is listed among the variables has degree two."""

    def degree(expr: sp.Basic) -> float:
        if expr in variables:
            return 2 if isinstance(expr, sp.Sum) else 1
        if not expr.has(*variables):
            return 0
        if expr.is_Add or expr.is_Mul:
            degrees = list(map(degree, expr.args))
            return max(degrees) if expr.is_Add else sum(degrees)
        if expr.is_Pow and expr.exp.is_Integer and expr.exp > 0:
            return degree(expr.base) * int(expr.exp)
        return inf

    def replaced(expr: sp.Expr) -> sp.Expr:
        if (found := degree(expr)) <= 2:
            return image(expr) if found else expr
        if expr.is_Add:
            low = [term for term in expr.args if degree(term) <= 2]
            return sp.Add(replaced(sp.Add(*low)), *(replaced(term) for term in expr.args if term not in low))
        if expr.is_Mul and len(exponentials := [part for part in expr.args if isinstance(part, sp.exp)]) > 1:
            exponent = replaced(sp.Add(*(part.args[0] for part in exponentials)))
            return sp.Mul(sp.exp(exponent), *(replaced(part) for part in expr.args if part not in exponentials))
        return expr.func(*map(replaced, expr.args))

    return replaced(formula)
