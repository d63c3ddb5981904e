"""Integrals and sums taken apart into their integrands and their limits."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import sympy as sp

from symgeo.core.errors import MathError


class Limit(NamedTuple):
    variable: sp.Symbol
    lower: sp.Expr
    upper: sp.Expr
    integer: bool


def by_limits(integrals: Iterable[sp.Expr]) -> dict[tuple[Limit, ...], dict[sp.Expr, sp.Expr]]:
    """The integrand of each, among those that have the same limits."""
    groups: dict[tuple[Limit, ...], dict[sp.Expr, sp.Expr]] = defaultdict(dict)
    for integral in integrals:
        integrand, limits = _unwrapped(integral)
        groups[limits][integral] = integrand
    return groups


def _unwrapped(node: sp.Expr) -> tuple[sp.Expr, tuple[Limit, ...]]:
    """The innermost integrand, and the limits from the outermost inward."""
    if not isinstance(node, sp.Integral | sp.Sum):
        return node, ()
    if any(len(limit) != 3 for limit in node.limits):
        raise MathError(f"{node} has no numerical value; give the integral both its limits")
    integrand, inner = _unwrapped(node.function)
    return integrand, (*(Limit(x, a, b, isinstance(node, sp.Sum)) for x, a, b in reversed(node.limits)), *inner)
