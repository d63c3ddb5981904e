"""Values of one parameter at which the metric's formula reads 0/0, though the metric is smooth there."""

from typing import NamedTuple

import mpmath
import sympy as sp

from symgeo.core.expressions import nodes
from symgeo.core.formula import Formula
from symgeo.core.space import Space
from symgeo.numerics.compiled import compile_mpmath
from symgeo.numerics.points import sample_points

DIGITS, STEP = 150, 1e-15
# Of the distance to the edge of the domain: interpolation within it is right to about twelve digits.
REACH = sp.Rational(1, 4)


class Gap(NamedTuple):
    symbol: sp.Symbol
    root: sp.Rational
    radius: sp.Rational


def removable_gaps(formula: Formula, space: Space) -> list[Gap]:
    parts = nodes([*formula.components.values(), *(definition for _, definition in formula.where)])
    if not formula.closed_form or any(isinstance(part, sp.Abs | sp.sign | sp.Piecewise) for part in parts):
        return []
    poles = {_root(part.base) for part in parts if part.is_Pow and part.exp.is_Integer and part.exp < 0} - {None}
    margins = [r.gts - r.lts for r in (*space.inequalities, *formula.conditions) if r.rel_op not in ("==", "!=")]
    gaps = []
    for symbol, root in sorted((p for p in poles if p and p[0] in space.parameters), key=sp.default_sort_key):
        edges = [(margin, edge[1]) for margin in margins if (edge := _root(margin)) and edge[0] == symbol]
        if all(margin.xreplace({symbol: root}) > 0 for margin, _ in edges) and _is_removable(
            formula, space, symbol, root
        ):
            gaps.append(Gap(symbol, root, REACH * min([1, *(abs(root - edge) for _, edge in edges)])))
    return gaps


def _root(expr: sp.Expr) -> tuple[sp.Symbol, sp.Rational] | None:
    """The symbol and the root of a·symbol + b."""
    constant, rest = expr.as_coeff_Add()
    slope, symbol = rest.as_coeff_Mul()
    return (symbol, -constant / slope) if symbol.is_Symbol else None


def _is_removable(formula: Formula, space: Space, symbol: sp.Symbol, root: sp.Rational) -> bool:
    """Whether the components take one value on both sides and at two distances."""
    components = compile_mpmath(sp.flatten(formula.to_sympy()), list(space.domains))
    inside = sample_points(space.extended({}, formula.conditions), 1)[0]
    with mpmath.workdps(DIGITS):
        points = [inside | {symbol: root + sp.Rational(STEP) * side} for side in (-1, 2)]
        left, right = (components(*(mpmath.mpf(x.p) / x.q for x in point.values())) for point in points)
        return all(abs(a - b) < 1e-9 * (1 + abs(a)) for a, b in zip(left, right))
