"""Divergences that are decided far out, and what they assume."""

import mpmath
import pytest
import sympy as sp
from support import declared, shipped

import symgeo

VARIATION = {"kind": "f", "f": "Abs(u - 1)/2", "digits": 12}


def test_densities_that_cross_thousands_of_decades_below_their_scale():
    with mpmath.workdps(30):
        p, q = mpmath.mpf("0.00002"), mpmath.mpf("0.00006")
        crossing = (mpmath.gamma(q) / mpmath.gamma(p)) ** (1 / (q - p))
        first, second = (mpmath.gammainc(shape, 0, crossing, regularized=True) for shape in (p, q))
    found = symgeo.divergence(shipped("gamma"), "k=0.00002,theta=1e-12", "k=0.00006,theta=1e-12", **VARIATION)
    assert float(found.value) == pytest.approx(float(first - second), rel=1e-11)


def test_densities_that_cross_thousands_of_decades_above_their_scale():
    found = symgeo.divergence(shipped("lomax"), "a=0.0001,s=5", "a=0.0002,s=5", **VARIATION)
    assert float(found.value) == pytest.approx(1 / 2 - 1 / 4, rel=1e-11)


def test_terms_that_outgrow_a_factorial_late():
    assert symgeo.divergence(shipped("poisson"), "lambda=1", "lambda=1.01", kind="f", f="exp(u)").value == sp.oo


def test_an_assumed_mass_is_listed_and_checked_at_each_member():
    cut = declared("exp(-l)*l^k/k!", "k: 0..100", "l: positive")
    for found in (symgeo.divergence(cut), symgeo.divergence(cut, "l=1", "l=2"), symgeo.entropy(cut, "l=3")):
        assert [text.partition(":")[0] for text in found.assumptions] == ["the mass is 1"]
    with pytest.raises(symgeo.MathError, match="mass is 1"):
        symgeo.divergence(cut, "l=1", "l=200")
    with pytest.raises(symgeo.MathError, match="mass is 1"):
        symgeo.entropy(cut, "l=200")
