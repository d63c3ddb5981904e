"""What holds on every manifold, tried on seeded random ones."""

from itertools import product

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from support import is_zero, shipped

import symgeo

a, b, c = sp.symbols("a b c", positive=True)
POINT = {a: sp.Rational(2, 3), b: sp.Rational(5, 4), c: sp.Rational(3, 7)}
BASE = [a, b, c, sp.S.One]
weights = st.lists(
    st.sampled_from([a * b, a**2, b + c, c**2 * a, 1 + a * c, b / a]), min_size=1, max_size=2, unique=True
)
families = weights.map(lambda more: symgeo.from_probabilities(BASE + more, [a, b, c], normalize=True))


def at_point(manifold, quantity, alpha=None):
    return np.array(manifold.evaluate(quantity, POINT, alpha=alpha).tolist(), dtype=float)


@settings(max_examples=5)
@given(families, st.fractions(-2, 2, max_denominator=5))
def test_bianchi_identity_and_duality(manifold, alpha):
    g = at_point(manifold, "metric")
    plus, minus = (np.einsum("lm,mkij->lkij", g, at_point(manifold, "alpha_riemann", s * alpha)) for s in (1, -1))
    np.testing.assert_allclose(plus + plus.transpose(0, 2, 3, 1) + plus.transpose(0, 3, 1, 2), 0, atol=1e-12)
    np.testing.assert_allclose(plus, -minus.swapaxes(0, 1), atol=1e-12)
    dg = np.array([manifold.metric.diff(theta).subs(POINT) for theta in (a, b, c)], dtype=float)
    first, second = (np.einsum("jl,lki->kij", g, at_point(manifold, "alpha_connection", s * alpha)) for s in (1, -1))
    np.testing.assert_allclose(dg, first + second.swapaxes(1, 2), atol=1e-12)


@settings(max_examples=8)
@given(st.sampled_from(["gamma", "weibull", "lomax"]), st.sampled_from([a * b, a + b, a / b**2, a * sp.exp(b)]))
def test_curvature_does_not_depend_on_the_coordinates(name, image):
    family = shipped(name)
    images = dict(zip(family.coordinates, (image, b)))
    ours = family.pullback(images, [a, b]).connection().scalar_curvature
    theirs = family.connection().scalar_curvature.xreplace(images)
    assert float(ours.subs(POINT).subs(family.alpha, 0.3)) == pytest.approx(
        float(theirs.subs(POINT).subs(family.alpha, 0.3))
    )


@pytest.mark.parametrize(("name", "alpha"), list(product(["gamma", "beta", "dirichlet", "von-mises"], [1, -1])))
def test_exponential_families_are_dually_flat(name, alpha):
    assert is_zero(shipped(name).connection(alpha).riemann)


def test_a_singular_metric_names_its_null_direction():
    manifold = symgeo.from_density("a*b*exp(-a*b*x)", {"x": "positive"}, [a, b])
    assert manifold.metric.rank() == 1
    with pytest.raises(symgeo.MathError, match=r"rank is 1 of 2.*null direction"):
        manifold.formula("ricci")
