"""Lengths of curves, to as many digits as can be vouched for.

A geodesic makes the length stationary, so a curve that is right to ten digits has a length that is right to twenty.
That is why the curve is found in double precision and then measured in mpmath.
"""

from collections.abc import Callable

import mpmath
import numpy as np
import sympy as sp
from scipy.special import roots_legendre

from symgeo.core.errors import MathError
from symgeo.core.space import Point
from symgeo.numerics.compiled import Number, compile_mpmath
from symgeo.tools.geodesics.chart import Chart
from symgeo.tools.geodesics.collocation import Arc
from symgeo.tools.geodesics.connection import Coefficients

GUARD_DIGITS, FEWEST_DIGITS = 15, 3
# What double precision leaves of a metric that is itself an integral.
QUADRATURE_ERROR = 1e-11
Speed = Callable[[list[Number], list[Number]], Number]


def vouched(value: Number, error: Number, digits: int) -> sp.Float:
    """`value` with at most `digits` digits, and fewer if the error could reach the last of them."""
    if not (mpmath.isfinite(value) and mpmath.isfinite(error)) or mpmath.im(value) or error > abs(value) / 10**4:
        raise MathError("the length of the geodesic did not converge; try points that lie closer")
    sure = int(-mpmath.log10(error / value)) - 1 if error else digits
    return sp.Float(value, max(FEWEST_DIGITS, min(digits, sure)))


def length_of_arcs(
    coarse: Arc, fine: Arc, coefficients: Coefficients, start: Point, end: Point, digits: int
) -> sp.Float:
    """The length of the finer arc. The coarser one tells how far to trust it."""
    metric, chart = coefficients.manifold.formula("metric"), coefficients.chart
    if not metric.closed_form:
        rough, value = (length_in_floats(arc, coefficients) for arc in (coarse, fine))
        return vouched(value, max(abs(value - rough), QUADRATURE_ERROR * value), digits)
    with mpmath.workdps(min(digits, 25) + GUARD_DIGITS):
        speed, ends = _speed(metric.to_sympy(), chart), _ends(chart, start, end)
        rough, value = (_clenshaw_curtis(arc, ends, speed) for arc in (coarse, fine))
        return vouched(value, max(abs(value - rough), abs(value) / 10**26), digits)


def length_of_interval(metric: sp.Matrix, chart: Chart, start: Point, end: Point, digits: int) -> sp.Float:
    """∫ √g in one dimension, where there is only one way to go."""
    with mpmath.workdps(digits + 5):
        speed, ([first], [last]) = _speed(metric, chart), _ends(chart, start, end)

        def integrand(t: Number) -> Number:
            with mpmath.extradps(GUARD_DIGITS):
                return speed([first + t * (last - first)], [last - first])

        # mpmath's tolerance is absolute.
        scale = max(abs(integrand(mpmath.mpf(t))) for t in (0.1, 0.5, 0.9))
        value, error = mpmath.quad(lambda t: integrand(t) / scale, [0, 1], method="gauss-legendre", error=True)
        if error > abs(value) / 10 ** (digits + 1):
            value, error = mpmath.quad(lambda t: integrand(t) / scale, mpmath.linspace(0, 1, 9), error=True)
        return vouched(value * scale, error * scale, digits)


def length_in_floats(arc: Arc, coefficients: Coefficients) -> float:
    points, weights = roots_legendre(2 * arc.degree)
    u, v = arc.position((points + 1) / 2), arc.velocity((points + 1) / 2)
    return float(weights @ np.sqrt(np.abs(np.einsum("mij,mi,mj->m", coefficients.metric(u), v, v)))) / 2


def _ends(chart: Chart, start: Point, end: Point) -> list[list[Number]]:
    # Close points cancel in their difference.
    with mpmath.extradps(60):
        return [compile_mpmath(chart.of(point), [])() for point in (start, end)]


def _speed(metric: sp.Matrix, chart: Chart) -> Speed:
    n = len(chart.free)
    declared = compile_mpmath([*chart.declared, *chart.derivatives(1)], chart.free)
    entries = compile_mpmath(list(metric.xreplace(chart.region.constants)), chart.region.coordinates)

    def speed(u: list[Number], velocity: list[Number]) -> Number:
        values = declared(*u)
        rates = [stretch * v for stretch, v in zip(values[n:], velocity)]
        return mpmath.sqrt(mpmath.fdot(entries(*values[:n]), [a * b for a in rates for b in rates]))

    return speed


def _clenshaw_curtis(arc: Arc, ends: list[list[Number]], speed: Speed) -> Number:
    """The length of the polynomial curve with the arc's coefficients, bent to meet the exact ends."""
    count, degree = 2 * arc.degree, arc.degree
    cosines = [mpmath.cospi(mpmath.mpf(k) / count) for k in range(2 * count)]
    series = [_joining(column, first, last) for column, first, last in zip(arc.series.T, *ends)]
    slopes = [_derivative(coefficients) for coefficients in series]
    moments = [mpmath.mpf(1 if k in (0, count) else 2) / (1 - k * k) for k in range(0, count + 1, 2)]
    total = mpmath.mpf(0)
    for node in range(count + 1):
        basis = [cosines[k * node % (2 * count)] for k in range(count + 1)]
        u, velocity = ([mpmath.fdot(c, basis[: degree + 1]) for c in rows] for rows in (series, slopes))
        total += mpmath.fdot(moments, basis[::2]) * speed(u, velocity) / (2 if node in (0, count) else 1)
    return total / count


def _joining(bulge: np.ndarray, first: Number, last: Number) -> list[Number]:
    higher = [mpmath.mpf(float(c)) for c in bulge[2:]]
    return [(first + last) / 2 - mpmath.fsum(higher[::2]), (last - first) / 2 - mpmath.fsum(higher[1::2]), *higher]


def _derivative(series: list[Number]) -> list[Number]:
    return list(np.polynomial.chebyshev.chebder(np.array(series, dtype=object), scl=2))
