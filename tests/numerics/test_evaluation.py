"""Formulas at a point: digits, zeros, limits, poles and conditions."""

import mpmath
import pytest
import sympy as sp
from sympy import Rational, exp, oo

import symgeo
from symgeo.core.errors import InputError, MathError
from symgeo.core.formula import Formula
from symgeo.core.space import Domain, Space
from symgeo.numerics.evaluation import evaluate_formulas, rounded

a, b, x, y, alpha, first, second = sp.symbols("a b x y alpha I_1 I_2", real=True)
SPACE = Space({a: Domain(), b: Domain(sp.S.Zero, closed=(True, False))})
THIRD = Rational(1, 3)


def value(expr, at_a, at_b=1, digits=15, **more):
    point = {a: sp.S(at_a), b: sp.S(at_b)}
    return evaluate_formulas([Formula((), {(): expr}, **more)], SPACE, point, digits)[0].to_sympy()


def assert_close(found, exact, digits=15):
    assert abs(sp.N(found, digits + 10) / sp.N(exact, digits + 10) - 1) < Rational(1, 10 ** (digits - 1))


def test_digits_survive_cancellation():
    step = Rational(1, 10**40)
    assert_close(value((exp(a) - 1 - a) / a**2, step, digits=50), sp.S.Half + step / 6, digits=50)


def test_a_tiny_value_is_not_taken_for_zero():
    assert_close(value(1 - sp.tanh(a), 400), 2 * exp(-800))
    assert_close(value(1 + (1 - sp.tanh(a)) * exp(2 * a), 400), 3)


def test_a_true_zero_is_zero():
    assert value(sp.polygamma(1, a) - sp.pi**2 / 6, 1) == 0
    assert value(sp.sinh(2 * a) - 1, sp.asinh(1) / 2) == 0


@pytest.mark.parametrize(
    ("expr", "at", "limit"),
    [
        ((sp.polygamma(0, a) - sp.polygamma(0, 2)) / (a - 2), (2, 1), sp.pi**2 / 6 - 1),
        (sp.sin(3 * a - 1) / (a - THIRD), (THIRD, 1), 3),
        ((sp.gamma(1 + 2 * a) - sp.gamma(1 + a) ** 2) / a**2, (0, 1), sp.pi**2 / 6),
        (sp.sign(a - b) * sp.atan(1 / (a - b)), (THIRD, THIRD), sp.pi / 2),
        (sp.gamma(3 * a - 2) * (3 * a - 1), (THIRD, 1), -1),
        (sp.sin(sp.sqrt(b)) / sp.sqrt(b), (1, 0), 1),
    ],
    ids=str,
)
def test_removable_singularity_gives_its_limit(expr, at, limit):
    assert_close(value(expr, *at), limit)


def test_a_limit_of_zero_is_zero():
    assert value((1 - sp.cos(a)) / a, 0) == 0
    assert value((1 + sp.sign(a)) * sp.sin(a) ** 2 / a, 0) == 0


def test_a_jump_from_zero_is_not_called_infinite():
    with pytest.raises(MathError, match="has no limit there"):
        value(5 + 5 * sp.Abs(a) / a, 0)


@pytest.mark.parametrize(
    "expr",
    [1 / (sp.sinh(2 * a) - 1), sp.elliptic_k(1 - (sp.sinh(2 * a) - 1) ** 2), sp.sign(sp.sinh(2 * a) - 1)],
    ids=str,
)
def test_pole_logarithm_and_jump_are_refused(expr):
    with pytest.raises(MathError, match="singular point"):
        value(expr, sp.asinh(1) / 2)


@pytest.mark.parametrize("at", [-1, -THIRD])
def test_condition_is_stated(at):
    with pytest.raises(MathError, match="a > -1/3"):
        value(a, at, conditions=(a > -THIRD,))


def test_alpha_stays():
    result = sp.Poly(value((1 - alpha**2) * a + alpha * (b - 1), THIRD), alpha)
    assert [float(c) for c in result.all_coeffs()] == pytest.approx([-1 / 3, 0, 1 / 3])


def test_named_integrals_may_use_each_other():
    where = (
        (first, sp.Integral(exp(-a * x**2), (x, -oo, oo))),
        (second, sp.Integral(x**2 * exp(-a * x**2) / first, (x, -oo, oo))),
    )
    assert_close(value(second, 3, digits=30, where=where), Rational(1, 6), digits=30)
    assert value(second - 1 / (2 * a), 3, where=where) == 0


@pytest.mark.parametrize("digits", [0, 1001])
def test_digits_are_limited(digits):
    with pytest.raises(InputError, match="1 to 1000"):
        value(a, 1, digits=digits)


def test_a_deep_cancellation_of_gamma_functions_is_no_zero():
    xi = sp.Symbol("xi", positive=True)
    formula = Formula((), {(): sp.Add((sp.gamma(2 * xi) + 1) ** 2, -sp.gamma(2 * xi) * (sp.gamma(2 * xi) + 2))})
    [value] = evaluate_formulas([formula], Space({xi: Domain(sp.S.Zero)}), {xi: sp.Rational(601, 2)}, 10)
    assert value.to_sympy() == pytest.approx(1)


def test_the_last_digit_is_rounded_once():
    [value] = evaluate_formulas([Formula((), {(): Rational(836354, 10**8)})], Space({}), {}, 4)
    assert str(value.to_sympy()) == "0.008364"


def test_a_value_of_very_many_bits_is_rounded():
    with mpmath.workdps(6000):
        value = mpmath.mpf(10) ** 2000 / 3
    assert str(rounded(value, 5)) == "3.3333e+1999"


@pytest.mark.parametrize("value", ["0", "1e-20", "1e-40", "1e-90"])
def test_a_term_that_two_precisions_both_lose_is_found(value):
    """With k = 1/q², ψ′(k) = q² + q⁴/2 + q⁶/6 − q¹⁰/30 + …"""
    rest = "(polygamma(1, 1/q^2) - q^2 - q^4/2 - q^6/6)/q^10"
    manifold = symgeo.from_metric([[f"1 + {rest}"]], {"q": "real"})
    assert float(manifold.evaluate("metric", f"q={value}")[0, 0]) == pytest.approx(29 / 30, rel=1e-14)
