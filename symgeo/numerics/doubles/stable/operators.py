"""Integrals and sums in the form that the runtime takes: scaled terms, and ends that have gone to infinity."""

from collections.abc import Callable

import sympy as sp

from symgeo.core.functions import substitute
from symgeo.numerics.doubles.stable.nodes import Integrand, Quadrature, Series
from symgeo.numerics.doubles.stable.scaled import Scaling

LOG_DISTANCE = sp.Dummy("v", real=True)


def is_single(node: sp.Basic) -> bool:
    if not isinstance(node, sp.Integral | sp.Sum):
        return False
    return len(node.limits) == 1 and len(node.limits[0]) == 3 and not node.function.has(sp.Integral, sp.Sum)


def in_pieces(operator: sp.Integral | sp.Sum, prepare: Callable[[sp.Expr], sp.Expr]) -> sp.Expr:
    """An integral runs over the logarithm of the distance from each end, so a power there decays exponentially."""
    x, lower, upper = operator.limits[0]

    def integrand(variable: sp.Symbol, body: sp.Expr) -> Integrand:
        return Integrand(variable, *Scaling({}, everywhere=True).split(prepare(body)))

    def piece(end: sp.Expr, unit: sp.Expr, reach: sp.Expr) -> sp.Expr:
        distance = sp.exp(LOG_DISTANCE)
        body = substitute(operator.function, {x: end + unit * distance})
        return Quadrature(integrand(LOG_DISTANCE, body * distance), reach)

    def series(start: sp.Expr, side: int, count: sp.Expr) -> sp.Expr:
        return Series(integrand(x, substitute(operator.function, {x: x if side == 1 else -x})), start, count)

    if isinstance(operator, sp.Sum):
        if not lower.is_infinite:
            return series(lower, 1, upper)
        return series(-upper, -1, sp.oo) if not upper.is_infinite else series(0, 1, sp.oo) + series(1, -1, sp.oo)
    if lower is sp.oo or upper is -sp.oo:
        return -in_pieces(sp.Integral(operator.function, (x, upper, lower)), prepare)
    if lower.is_infinite and upper.is_infinite:
        return piece(0, 1, sp.oo) + piece(0, -1, sp.oo)
    if lower.is_infinite or upper.is_infinite:
        return piece(upper, -1, sp.oo) if lower.is_infinite else piece(lower, 1, sp.oo)
    half = (upper - lower) / 2
    return half * (piece(lower, half, 0) + piece(upper, -half, 0))
