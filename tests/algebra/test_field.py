"""The field on random expressions, against its own axioms and against the numbers that SymPy gives."""

import random

import mpmath
import pytest
import sympy as sp

from symgeo.algebra import Field
from symgeo.core.space import Domain, Space

a, b = sp.symbols("a b", positive=True)
m = sp.Symbol("m", real=True)
SPACE = Space({a: Domain(sp.S.Zero), b: Domain(sp.S.Zero), m: Domain()})
ATOMS = {
    "exponentials": [sp.exp(m), sp.exp(m / 2), sp.exp(a - m), sp.sinh(m), sp.cosh(2 * m), 2**a],
    "logarithms": [sp.log(a), sp.log(a * b**2), sp.log(6 * a / (a + b)), sp.log(1 + m**2), a**b],
    "roots": [sp.sqrt(a), sp.sqrt(a + b), sp.sqrt(8), b ** sp.Rational(2, 3), sp.sqrt(a * m**2), sp.Abs(m)],
    "angles": [sp.sin(m), sp.cos(m), sp.cos(2 * m), sp.sin(m + a), sp.tan(m), sp.atan(a)],
    "gamma": [sp.gamma(a), sp.gamma(a + 2), sp.digamma(a + 1), sp.beta(a, b), sp.loggamma(b), sp.erf(m)],
}
cases = pytest.mark.parametrize(("kind", "seed"), [(kind, seed) for kind in ATOMS for seed in range(3)])


def expression(rng, kind):
    atoms = [a, b, m, *ATOMS[kind]]

    def term():
        return sp.Rational(rng.choice([-3, -1, 1, 2]), rng.randint(1, 3)) * rng.choice(atoms) * rng.choice(ATOMS[kind])

    return (term() + term() + 1) / (rng.choice(atoms) + rng.randint(2, 5))


def drawn(kind, seed, count):
    rng = random.Random(f"{kind} {seed}")
    expressions = [expression(rng, kind) for _ in range(count)]
    return expressions, Field.suited_to(expressions, SPACE)


def number(expr, point):
    return sp.lambdify([a, b, m], expr, "mpmath")(*point)


def points():
    return [tuple(mpmath.mpf(n) / 17 for n in point) for point in ((12, 29, -23), (40, 7, 10))]


@cases
def test_field_axioms(kind, seed):
    expressions, field = drawn(kind, seed, 3)
    f, g, h = map(field, expressions)
    assert f + g == g + f and (f + g) + h == f + (g + h)
    assert f * g == g * f and (f * g) * h == f * (g * h)
    assert f * (g + h) == f * g + f * h == field.dot([(f, g), (f, h)])
    assert f + field.zero == f == f * field.one and not f - f
    assert f * f.inverse() == 1 and f**3 == f * f * f
    assert hash((f + g) - g) == hash(f)


@cases
def test_round_trip_to_sympy(kind, seed):
    (expr,), field = drawn(kind, seed, 1)
    written = field(expr).to_sympy()
    assert not field(written) - field(expr)
    with mpmath.workdps(30):
        for point in points():
            assert mpmath.almosteq(number(written, point), number(expr, point), 1e-20)


@cases
def test_sum_product_and_quotient_rules(kind, seed):
    expressions, field = drawn(kind, seed, 2)
    f, g = map(field, expressions)
    for s in (a, m):
        assert (f + g).diff(s) == f.diff(s) + g.diff(s)
        assert (f * g).diff(s) == f.diff(s) * g + f * g.diff(s)
        # A cube root stays below the line, so these two may look different.
        assert not (f / g).diff(s) * g**2 - (f.diff(s) * g - f * g.diff(s))
    assert f.diff(a).diff(m) == f.diff(m).diff(a)


@cases
def test_chain_rule(kind, seed):
    (expr,), field = drawn(kind, seed, 1)
    f, inner = field(expr), {a: b**2 + b}
    composed = field.substitute(f, inner)
    outer = field.substitute(f.diff(a), inner) * (2 * field(b) + 1) + field.substitute(f.diff(b), inner)
    assert (composed.diff(b) - outer).vanishes()


@cases
def test_derivatives_match_differences(kind, seed):
    (expr,), field = drawn(kind, seed, 1)
    function, point = sp.lambdify([a, b, m], expr, "mpmath"), points()[seed % 2]
    with mpmath.workdps(30):
        for s in (a, b, m):
            difference = mpmath.diff(function, point, tuple(int(s == other) for other in (a, b, m)))
            assert mpmath.almosteq(number(field(expr).diff(s).to_sympy(), point), difference, 1e-18, 1e-18)


@pytest.mark.parametrize(
    "zero",
    [
        sp.sin(2 * m) - 2 * sp.sin(m) * sp.cos(m),
        sp.cosh(m) ** 2 - sp.sinh(m) ** 2 - 1,
        sp.gamma(a + 2) - a * (a + 1) * sp.gamma(a),
        sp.log(a**2 * b / 4) - 2 * sp.log(a / 2) - sp.log(b),
        1 / (sp.sqrt(a + 1) - sp.sqrt(a)) - sp.sqrt(a + 1) - sp.sqrt(a),
    ],
)
def test_identities_give_an_exact_zero(zero):
    assert not Field.suited_to([zero], SPACE)(zero)


def test_a_root_of_a_square_keeps_its_sign():
    field = Field(SPACE)
    assert field.sqrt(field(a) ** 2) == field(a)
    assert field.sqrt(field(m) ** 2) == field(sp.Abs(m)) != field(m)


def test_fields_with_shared_units_choose_the_same_exponential():
    first = Field.suited_to([sp.exp(m / 3)], SPACE)
    second = Field.suited_to([sp.exp(m)], SPACE, units=first.units)
    assert [generator.expr for generator in second(sp.exp(m)).generators] == [sp.exp(m / 3)]
