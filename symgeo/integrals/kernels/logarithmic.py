"""Rational functions against logarithms."""

from fractions import Fraction
from math import factorial

import sympy as sp

from symgeo.algebra import Element
from symgeo.integrals.chart import LINE, UNIT, Chart
from symgeo.integrals.kernels.fractions import partial_fractions, rational_weight
from symgeo.integrals.kernels.kernel import Kernel, require
from symgeo.integrals.kernels.rational import RationalKernel


class PolylogKernel(Kernel):
    """∫ logⁿu / (1 − cu) du = (−1)ⁿ n! Li_(n+1)(c)/c on (0, 1), for c < 1."""

    def __init__(self, chart: Chart) -> None:
        super().__init__(chart)
        require(chart.domain == UNIT)
        (self.log_scale,), self.weight = self.exponent(0), rational_weight(chart)

    def integral(self, function: Element, positive: list[Element]) -> Element:
        log_u, total = self.field.powers.log(self.u), self.field.zero
        for n, rational in _by_powers(function * self.weight, log_u, self.chart).items():
            polynomial, fractions = partial_fractions(rational, self.chart, degree=1)
            terms = [c / (m + 1) ** (n + 1) for m, c in enumerate(polynomial)]
            for top, factor, power in fractions:
                constant, slope = self.chart.polynomial(factor)
                require(constant and (1 + slope / constant).sign() == 1)
                terms.append(top / constant**power * self._series(n + 1, -slope / constant, power))
            total += self.field.sum(terms) * ((-1) ** n * factorial(n))
        return total

    def _series(self, order: int, c: Element, power: int) -> Element:
        """Σ_j C(j + power − 2, power − 1) c^(j−1)/j^order, as a combination of polylogarithms."""
        weights = {order: Fraction(1)}
        for k in range(1, power):
            # One more power multiplies the term j by (j + k − 1)/k.
            orders = range(order - k, order + 1)
            weights = {s: Fraction(weights.get(s + 1, 0) + weights.get(s, 0) * (k - 1), k) for s in orders}
        return self.field.sum(self.field.special.polylog(s, c) * weight for s, weight in weights.items()) / c


class HarmonicKernel(RationalKernel):
    """∫ log q / f on the line, for quadratics without real roots. log q is harmonic, and 1/f its Poisson kernel."""

    def integral(self, function: Element, positive: list[Element]) -> Element:
        logarithms = [g for g in self.chart.moving(function) if g.function is sp.log and g.argument]
        require(self.chart.domain == LINE and logarithms)
        mass, (centre, width, _) = super().integral(self.field.one, positive), self._circle(1 / self.weight)
        for logarithm in logarithms:
            slope = function.partial(logarithm)
            require(self.chart.is_free(slope))
            other_centre, other_width, leading = self._circle(logarithm.argument or self.field.one)
            mean = self.field.powers.log(leading * ((centre - other_centre) ** 2 + (width + other_width) ** 2))
            function += slope * (mean - self.field.element(logarithm))
        return function * mass if self.chart.is_free(function) else super().integral(function, positive)

    def _circle(self, quadratic: Element) -> tuple[Element, Element, Element]:
        """(m, s, a) for a((u − m)² + s²)."""
        require(len(coefficients := self.chart.polynomial(quadratic)) == 3)
        c, b, a = coefficients
        require((square := c / a - (b / (2 * a)) ** 2).sign() == 1)
        return -b / (2 * a), self.field.sqrt(square), a


def _by_powers(function: Element, logarithm: Element, chart: Chart) -> dict[int, Element]:
    """{n: R_n} for Σ R_n · logarithmⁿ."""
    terms, below = function.separate([chart.u])
    denominator, parts = chart.field.product(f**n for f, n in below.items()), dict[int, Element]()
    for monomial, coefficient in terms.items():
        n = dict(monomial).get(logarithm.generators[0], 0)
        rest = chart.field.monomial(tuple(pair for pair in monomial if pair[0] is not logarithm.generator))
        parts[n] = parts.get(n, chart.field.zero) + coefficient * rest
    return {n: part / denominator for n, part in parts.items()}
