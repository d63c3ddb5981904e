"""Verdicts that are known from the comparison tests."""

import pytest
import sympy as sp

import symgeo
from symgeo.core.errors import MathError
from symgeo.core.space import Domain, Space
from symgeo.integrals.convergence import judge

x, a = sp.symbols("x a", real=True)
LINE, FAR, UNIT = Domain(), Domain(sp.S(3)), Domain(sp.S.Zero, sp.S.One)


@pytest.mark.parametrize(
    ("integrand", "domain", "holds", "conditions"),
    [
        (sp.exp(-(x**2) / 2 + x**3 / 1000), LINE, False, []),
        (1 / (x * sp.log(x)), FAR, False, []),
        (1 / (x * sp.log(x) ** a), FAR, True, [a > 1]),
        (sp.exp(-(x**2)) / (x - 300) ** 2, LINE, False, []),
        (sp.exp(x - sp.exp(x)) * (2 + sp.sin(x)), LINE, True, []),
        (x**a / (sp.exp(x) - 1), UNIT, True, [a > 0]),
        (sp.erfc(x) * sp.exp(x**2), FAR, False, []),
        (sp.S(300) ** x / sp.factorial(x), Domain(sp.S.Zero, integer=True), True, []),
        (sp.sin(x) / x, FAR, None, []),
    ],
)
def test_verdicts(integrand, domain, holds, conditions):
    verdict = judge(integrand, {x: domain}, Space({a: LINE}))
    assert (verdict.holds, list(verdict.sorted_conditions)) == (holds, conditions)


def test_a_far_tail_leaves_no_normaliser():
    with pytest.raises(MathError, match="diverg"):
        symgeo.from_density(sp.exp(-(x**2) / 2 + a * x**3), variables=[x], parameters=[a], normalize=True).metric  # noqa: B018
