"""Sums that cancel in a known way, written with the function that is their difference."""

import sympy as sp

from symgeo.core.expressions import Definitions
from symgeo.numerics.doubles.stable.nodes import Expm1, Log1p


def near_one(node: sp.Expr) -> sp.Expr:
    """c eˣ − c, c bˣ − c and log(1 + x), which keep their digits for a small x."""
    if node.is_Add and len(node.args) == 2 and not node.is_number:
        (a, first), (b, second) = (_as_growth(term) for term in node.args)
        if a == -b:
            return a * Expm1(first) if second == 0 else b * Expm1(second) if first == 0 else node
    if isinstance(node, sp.log) and (argument := node.args[0]).is_Add and sp.S.One in argument.args:
        return Log1p(sp.Add(*(term for term in argument.args if term != 1), evaluate=False))
    return node


def _as_growth(term: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """c and u of c eᵘ."""
    others, exponents = [], []
    for factor in sp.Mul.make_args(term):
        if isinstance(factor, sp.exp):
            exponents.append(factor.exp)
        elif factor.is_Pow and not factor.exp.is_number and factor.base.is_positive:
            exponents.append(factor.exp * near_one(sp.log(factor.base, evaluate=False)))
        else:
            others.append(factor)
    return sp.Mul(*others), sp.Add(*exponents)


def in_tails(node: sp.Expr, where: Definitions) -> sp.Expr:
    """c ± c erf x, 2c − c erfc x and c erf x ± c erf y by erfc, on the side where that is small."""
    if not (node.is_Add and len(node.args) == 2):
        return node
    (a, first), (b, second) = sorted((_as_error_function(t, where) for t in node.args), key=lambda p: p[1] is None)
    if isinstance(first, sp.erfc) and second is None and b == -2 * a:
        return -a * _erfc(-first.args[0])
    if not isinstance(first, sp.erf) or a not in (b, -b) or isinstance(second, sp.erfc):
        return node
    x = first.args[0] if a == b else -first.args[0]
    if second is None:
        return b * _erfc(-x)
    y = -second.args[0]
    # ±1, and never 0.
    side = sp.sign(sp.sign(x + y, evaluate=False) + sp.S.Half, evaluate=False)
    return b * side * (_erfc(side * y) - _erfc(side * x))


def _as_error_function(term: sp.Expr, where: Definitions) -> tuple[sp.Expr, sp.Expr | None]:
    factors = sp.Mul.make_args(term)
    for place, factor in enumerate(factors):
        if isinstance(call := where.get(factor, factor), sp.erf | sp.erfc):
            return sp.Mul(*factors[:place], *factors[place + 1 :]), call
    return term, None


def _erfc(x: sp.Expr) -> sp.Expr:
    """SymPy would turn erfc(−x) back into 2 − erfc x."""
    return sp.erfc(x, evaluate=False)
