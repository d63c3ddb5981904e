"""e^(−cu) on (0, ∞) against rational functions with poles on the negative axis: ∫ e^(−cu)/(u + d) = e^(cd) E₁(cd)."""

from math import factorial

from symgeo.algebra import Element
from symgeo.integrals.chart import HALF_LINE, Chart
from symgeo.integrals.kernels.fractions import partial_fractions, rational_weight
from symgeo.integrals.kernels.kernel import Kernel, require


class StieltjesKernel(Kernel):
    def __init__(self, chart: Chart) -> None:
        super().__init__(chart)
        require(chart.domain == HALF_LINE)
        self.log_scale, slope = self.exponent(0, 1)
        require(slope.sign() == -1)
        self.rate, self.weight = -slope, rational_weight(chart)

    def integral(self, function: Element, positive: list[Element]) -> Element:
        polynomial, fractions = partial_fractions(function * self.weight, self.chart, degree=1)
        terms = [c * factorial(n) / self.rate ** (n + 1) for n, c in enumerate(polynomial)]
        for top, factor, power in fractions:
            constant, slope = self.chart.polynomial(factor)
            require((shift := constant / slope).sign() == 1)
            terms.append(top / slope**power * self._pole(shift, power))
        return self.field.sum(terms)

    def _pole(self, d: Element, power: int) -> Element:
        """∫ e^(−cu)/(u + d)^power, by parts."""
        if power > 1:
            return (d ** (1 - power) - self.rate * self._pole(d, power - 1)) / (power - 1)
        z = self.rate * d
        return self.field.powers.exp(z) * self.field.special.exponential_integral(z)
