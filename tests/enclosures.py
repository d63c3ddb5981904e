"""Formulas in the decimal arithmetic of generated code."""

import mpmath

from symgeo.core.formula import Formula
from symgeo.numerics.decimals.arithmetic import _Ball, _digits
from symgeo.numerics.decimals.code import decimal_source, helpers


def in_decimals(expr, symbols):
    source, namespace = decimal_source("f", Formula((), {(): expr}), {s: s.name for s in symbols}), helpers()
    exec(source or "f = None", namespace)
    return namespace["f"]


def assert_encloses(formula, point, value):
    with _digits(30, strict=False):
        ball = formula(*(_Ball(float(x)) for x in point))[()]
    centre, radius = mpmath.mpf(str(ball.value)), mpmath.mpf(str(ball.radius))
    assert abs(centre - value) <= radius + 1e-35 * abs(value) <= 1e-22 * abs(value), (point, centre, radius, value)
