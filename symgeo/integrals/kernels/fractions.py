"""Partial fractions over linear and quadratic factors, for the kernels whose integrands are rational."""

from symgeo.algebra import Element
from symgeo.integrals.chart import Chart
from symgeo.integrals.kernels.kernel import require

# (top, factor, power), with top of lower degree than the factor.
SimpleFraction = tuple[Element, Element, int]


def rational_weight(chart: Chart) -> Element:
    """The product of the weight's powers, which must all be whole."""
    powers = {factor: power.rational for factor, power in chart.powers.items()}
    require(not chart.domain.integer and all(p is not None and p.denominator == 1 for p in powers.values()))
    return chart.field.product(factor ** int(power or 0) for factor, power in powers.items())


def partial_fractions(rest: Element, chart: Chart, degree: int = 2) -> tuple[list[Element], list[SimpleFraction]]:
    """The coefficients of the polynomial part, and the simple fractions. No factor may exceed `degree`."""
    require(all(generator.expr == chart.u for generator in chart.moving(rest)))
    poles, fractions = rest.separate([chart.u])[1], []
    require(all(len(chart.polynomial(factor)) <= degree + 1 for factor in poles))
    for factor in poles:
        while power := rest.denominator().get(factor, 0):
            fractions.append((top := _principal_part(rest * factor**power, factor, chart), factor, power))
            rest -= top / factor**power
    return chart.polynomial(rest), fractions


def _principal_part(regular: Element, factor: Element, chart: Chart) -> Element:
    """The polynomial of lower degree than `factor` that agrees with `regular` at its roots."""
    below = chart.field.product(f**n for f, n in regular.separate([chart.u])[1].items())
    top, bottom = _modulo(regular * below, factor, chart), _modulo(below, factor, chart)
    coefficients = chart.polynomial(factor)
    if len(coefficients) == 3:
        # Multiply above and below by the value at the other root.
        other = -coefficients[1] / coefficients[2] - chart.variable
        conjugate = chart.field.sum(c * other**n for n, c in enumerate(chart.polynomial(bottom)))
        top, bottom = _modulo(top * conjugate, factor, chart), _modulo(bottom * conjugate, factor, chart)
    return top / bottom


def _modulo(polynomial: Element, factor: Element, chart: Chart) -> Element:
    rest, (*lower, leading) = chart.polynomial(polynomial), chart.polynomial(factor)
    while len(rest) > len(lower):
        quotient = rest.pop() / leading
        rest[-len(lower) :] = [r - quotient * c for r, c in zip(rest[-len(lower) :], lower)]
    return chart.field.sum(c * chart.variable**n for n, c in enumerate(rest))
