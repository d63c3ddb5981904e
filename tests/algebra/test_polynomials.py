"""Polynomials over the field, and Hermite's reduction, checked by differentiating what it returns."""

import random

import pytest
import sympy as sp

from symgeo.algebra import Field
from symgeo.algebra.hermite import Weight, hermite
from symgeo.algebra.polynomial import Poly
from symgeo.core.space import Domain, Space

a, s = sp.symbols("a s", positive=True)
SPACE = Space({a: Domain(sp.S.Zero)}, {s: Domain(sp.S.Zero)})
seeds = pytest.mark.parametrize("seed", range(5))


def random_poly(rng, field, degree):
    return Poly.of(field, *(rng.choice([0, 1, -2, 3, a, a + 1]) for _ in range(degree)), rng.choice([1, -2, a]))


@seeds
def test_arithmetic_agrees_with_the_field(seed):
    rng, field = random.Random(seed), Field(SPACE)
    p, q, x = random_poly(rng, field, 4), random_poly(rng, field, seed), field(s)
    assert (p + q)(x) == p(x) + q(x) and (p - q)(x) == p(x) - q(x) and (p * q)(x) == p(x) * q(x)
    assert p.slope()(x) == p(x).diff(s) and p.diff(a)(x) == p(x).diff(a)
    assert Poly.read(p(x), s) == p and field(p.to_sympy(s)) == p(x)
    quotient, rest = divmod(p, q)
    assert quotient * q + rest == p and rest.degree < q.degree


@seeds
def test_division_modulo_a_polynomial(seed):
    rng, field = random.Random(seed), Field(SPACE)
    p, q, modulus = random_poly(rng, field, 3), random_poly(rng, field, 2), Poly.of(field, a, 5, 0, 1)
    assert not (p.over(q, modulus) * q - p) % modulus
    with pytest.raises(ZeroDivisionError):
        p.over(q, modulus * q)


@pytest.mark.parametrize("other", [1 / s, s / (s + a), sp.sqrt(s), s * sp.log(s)])
def test_only_a_polynomial_is_read_as_one(other):
    assert Poly.read(Field(SPACE)(other), s) is None


@seeds
@pytest.mark.parametrize("kind", ["rational", "exponential", "root"])
def test_hermite_reduction_adds_up(kind, seed):
    rng, field = random.Random(seed), Field(SPACE)
    x, branch = field(s), Poly.of(field, 2, 1)
    if kind == "root":
        square = branch * random_poly(rng, field, seed % 2) * Poly.of(field, 7, 0, 1)
        weight, log_slope = Weight.inverse_root(square), -square.slope()(x) / (2 * square(x))
    else:
        log_slope = field(-a if kind == "exponential" else 0)
        weight = Weight.exponential(log_slope)
    candidates = [branch, Poly.of(field, a, 5), Poly.of(field, a, 1, 1)]
    poles = {pole: rng.randint(1, 3) for pole in rng.sample(candidates, 2)}
    top = random_poly(rng, field, rng.randint(0, 9))

    reduction = hermite(top, poles, weight)

    exact = field.sum(part(x) * weight.b(x) / pole(x) ** order for part, pole, order in reduction.exact)
    simple = field.sum(residue(x) / pole(x) for pole, residue in reduction.residues.items())
    integrand = top(x) / field.product(pole(x) ** order for pole, order in poles.items())
    assert exact.diff(s) + exact * log_slope + simple + reduction.polynomial(x) == integrand
    assert all(residue.degree < pole.degree and weight.b % pole for pole, residue in reduction.residues.items())
    assert reduction.polynomial.degree < max(weight.b.degree - 1, 0)
