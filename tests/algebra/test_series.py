"""Expansions and limits, against mpmath and against textbook values."""

import mpmath
import pytest
import sympy as sp

from symgeo.algebra.series import Undecided, limit
from symgeo.core.functions import ENTRIES
from symgeo.core.functions.expansions import ANYWHERE, Rest, Swing
from symgeo.numerics.compiled import value_at

x = sp.Symbol("x", real=True)
THIRD = sp.Rational(4, 3)
LEADING = {1: [()], 2: [(sp.S(2),), (THIRD,)], 4: [(THIRD, sp.S(5) / 2, sp.S.Zero)]}
PLACES = [(entry, place) for entry in ENTRIES for place in entry.expansions if place != ANYWHERE]


@pytest.mark.parametrize(("entry", "place"), PLACES, ids=lambda part: getattr(part, "name", str(part)))
def test_each_expansion_of_the_table_is_right_up_to_its_rest(entry, place):
    inward = 1 if place in (0, -1) or entry.name in ("acosh", "zeta") else -1
    near = sp.sign(place) * sp.Rational(81, 2) if sp.S(place).is_infinite else place + sp.Rational(inward, 50)
    for leading in LEADING[entry.arity]:
        formula = entry.expansions[place](3, *leading, x)
        if formula is None or formula.has(Swing):
            continue
        with mpmath.workdps(60):
            exact = entry.value(*(value_at(a, {}) for a in (*leading, near)))
            kept, bound = (formula.replace(Rest, lambda size, k=k: k * size).subs(x, near).evalf(60) for k in (0, 1))
            assert abs(exact - kept) <= 30 * abs(bound - kept) + abs(exact) * 1e-50


@pytest.mark.parametrize(
    ("expr", "end", "side", "value"),
    [
        ((sp.sin(x) - x) / x**3, 0, 1, -sp.Rational(1, 6)),
        ((1 + 1 / x) ** x, sp.oo, -1, sp.E),
        (sp.gamma(x + sp.S.Half) / (sp.gamma(x) * sp.sqrt(x)), sp.oo, -1, 1),
        (sp.exp(x) * (sp.exp(-sp.exp(-x)) - 1), sp.oo, -1, -1),
        (x * (sp.besseli(1, x) / sp.besseli(0, x) - 1), sp.oo, -1, -sp.S.Half),
        (x ** sp.Rational(201, 100) / 1000 - x**2, sp.oo, -1, sp.oo),
    ],
)
def test_limits_survive_cancellation(expr, end, side, value):
    assert limit(expr, x, sp.S(end), side) == value


def test_a_swing_has_no_limit():
    with pytest.raises(Undecided):
        limit(sp.sin(x), x, sp.oo, -1)
