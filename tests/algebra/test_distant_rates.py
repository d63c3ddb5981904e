"""Exponentials and angles whose rates have no small common unit."""

import mpmath
import pytest
import sympy as sp

from symgeo.algebra import Field
from symgeo.core.space import Domain, Space

a = sp.Symbol("a", positive=True)
SPACE = Space({a: Domain(sp.S.Zero)})


def test_close_rates_do_not_become_high_powers_of_one_exponential():
    gap = sp.exp(sp.Rational(300001, 1000) * a) - sp.exp(300 * a)
    element = Field.suited_to([gap], SPACE)(gap)
    assert max(element.top.degrees()) == 1
    assert element.sign() == 1


def test_whole_multiples_still_share_a_generator():
    gap = (sp.exp(100 * a) - 1) * (sp.exp(100 * a) + sp.exp(a)) - sp.exp(200 * a) - sp.exp(101 * a)
    field = Field.suited_to([gap], SPACE)
    assert field(gap) == -field(sp.exp(100 * a) + sp.exp(a))


@pytest.mark.parametrize("turns", ["10000/89", "-10000/89", "9911/89", "60/89", "7", "7/2", "-5/3"])
@pytest.mark.parametrize("wave", [sp.cos, sp.sin])
def test_a_phase_of_many_turns(wave, turns):
    expr = wave(sp.pi * (a + sp.Rational(turns)), evaluate=False)
    found = Field(SPACE)(expr).to_sympy()
    assert float(found.subs(a, 0.3)) == pytest.approx(float(wave(mpmath.pi * (0.3 + sp.Rational(turns)))))


def test_a_distant_peak_is_written_as_one_exponential():
    peaked = (1 + 5 * sp.exp(-((a - 790) ** 2))) ** 2
    assert Field(SPACE)(peaked).to_sympy() == (1 + 5 * sp.exp(sp.expand(-((a - 790) ** 2)))) ** 2
