"""Densities outside the catalogue, a few for each kind of integral, against quadrature."""

import pytest
import sympy as sp
from support import declared, shipped, sweep

import symgeo

CLOSED = {
    "power of a shifted variable": ("k*(x - m)^(k - 1)*exp(-(x - m)^k)", "x: (m, oo)", "m: real; k: positive"),
    "double exponential": ("exp(-((x - m) + exp(-(x - m)))/2)/sqrt(2*pi)", "x: real", "m: real"),
    "logarithm of the variable": (
        "log(x)^(a - 1)*x^(-1/b - 1)/(b^a*gamma(a))",
        "x: (1, oo)",
        "a: positive; b: positive",
    ),
    "beta in an exponential": ("a*l*exp(-l*x)*(1 - exp(-l*x))^(a - 1)", "x: positive", "a: positive; l: positive"),
    "logit": ("d/(sqrt(2*pi)*x*(1 - x))*exp(-(g + d*log(x/(1 - x)))^2/2)", "x: (0, 1)", "g: real; d: positive"),
    "kink in a logarithm": ("exp(-abs(log(x) - m)/b)/(2*b*x)", "x: positive", "m: real; b: positive"),
    "cases": ("Piecewise((2*x/c, x < c), (2*(1 - x)/(1 - c), True))", "x: (0, 1)", "c: (0, 1)"),
    "polylogarithm": ("b*(1 - p)*exp(-b*x)/(1 - p*exp(-b*x))^2", "x: positive", "b: positive; p: (0, 1)"),
    "polylogarithm at -1": ("2*exp(-x/s)/(s*(1 + exp(-x/s))^2)", "x: positive", "s: positive"),
    "exponential integral": ("t*(a + t*x)/(a + 1)*exp(-t*x)", "x: positive", "t: positive; a: positive"),
    "circle": ("(1 + 2*r*cos(x - m))/(2*pi)", "x: (-pi, pi)", "m: (-pi, pi); r: (0, 1/2)"),
    "bessel": ("exp(-a*(x/m + m/x))/(2*x*besselk(0, 2*a))", "x: positive", "m: positive; a: positive"),
    "truncated series": ("l^k/(k!*(exp(l) - 1))", "k: 1..oo", "l: positive"),
    "two-sided series": ("(1 - p)/(1 + p)*p^abs(k)", "k: -oo..oo", "p: (0, 1)"),
    "two variables": ("a*(a + 1)/s*(1 + x/s + y)^(-a - 2)", "x: positive; y: positive", "a: positive; s: positive"),
    "independent variables": ("s^2/(pi^2*(s^2 + (x - m)^2)*(s^2 + y^2))", "x: real; y: real", "m: real; s: positive"),
}


@pytest.mark.parametrize("kind", sweep(CLOSED, lambda kind: kind == "independent variables"))
def test_closed_forms(kind):
    manifold = declared(*CLOSED[kind])
    assert manifold.formula("amari_chentsov").closed_form
    assert (verification := symgeo.verify(manifold, points=1)), str(verification)


def test_named_integrals_evaluate():
    manifold = declared("b*c*x^(b - 1)*exp(c + x^b - c*exp(x^b))", "x: positive", "b: positive; c: positive")
    assert not manifold.formula("metric").closed_form
    assert symgeo.verify(manifold, points=1)


def test_each_quantity_has_its_own_condition():
    manifold = shipped("generalized-pareto-bounded")
    xi = next(symbol for symbol in manifold.coordinates if symbol.name == "xi")
    assert manifold.conditions("metric") == (xi > sp.Rational(-1, 2),)
    assert manifold.conditions("amari_chentsov") == (xi > sp.Rational(-1, 3),)
    assert manifold.evaluate("metric", "sigma=1,xi=-2/5")[0] == pytest.approx(5)
    with pytest.raises(symgeo.MathError, match="xi > -1/3"):
        manifold.evaluate("amari_chentsov", "sigma=1,xi=-2/5")


@pytest.mark.parametrize("b", [1, 2])
def test_a_removable_singularity_takes_its_limit(b):
    assert symgeo.verify(shipped("kumaraswamy"), at={"a": "3/2", "b": b})
