"""What a density must be before it has a geometry."""

import pytest
from support import declared

from symgeo import MathError

TRIANGLE = "x: (0, 1); y: (0, x)"


def test_a_negative_tail_is_found():
    with pytest.raises(MathError, match="negative"):
        declared("(50 - x)*exp(-a*x)", "x: positive", "a: positive", normalize=True).formula("metric")


def test_a_complex_value_counts_as_negative():
    with pytest.raises(MathError, match="not real"):
        declared("sqrt(x - 2*y)*x^a", TRIANGLE, "a: positive", normalize=True).formula("metric")
    assert declared("sqrt(x - y)*x^a", TRIANGLE, "a: positive", normalize=True).metric[0] != 0


def test_rounding_does_not_make_a_density_negative():
    manifold = declared("2*(cosh(x)^2 - sinh(x)^2 - 1/2)*a*exp(-a*x)", "x: positive", "a: positive")
    assert manifold.metric[0] == manifold.coordinates[0] ** -2
