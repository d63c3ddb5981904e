"""Rational functions whose poles are the roots of linear and quadratic factors: the sum of their residues.

It is taken through partial fractions, which keeps the arithmetic real and serves for finite intervals too.
"""

from fractions import Fraction

import sympy as sp

from symgeo.algebra import Element
from symgeo.integrals.chart import HALF_LINE, UNIT, Chart
from symgeo.integrals.conditions import Diverges
from symgeo.integrals.kernels.fractions import partial_fractions, rational_weight
from symgeo.integrals.kernels.kernel import Kernel, require


class RationalKernel(Kernel):
    def __init__(self, chart: Chart) -> None:
        super().__init__(chart)
        (self.log_scale,) = self.exponent(0)
        self.weight = rational_weight(chart)

    def integral(self, function: Element, positive: list[Element]) -> Element:
        rest = function * self.weight
        require(all(generator.expr == self.chart.u for generator in self.chart.moving(rest)))
        poles = rest.separate([self.chart.u])[1]
        degrees = {factor: len(self.chart.polynomial(factor)) - 1 for factor in poles}
        require(all(degree <= 2 and factor.sign() for factor, degree in degrees.items()))
        decay = sum(degrees[f] * n for f, n in poles.items()) - len(self.chart.polynomial(rest.numerator)) + 1
        at_an_end = any(not self._at(factor, end) for factor in poles for end in self._finite_ends())
        if rest and (at_an_end or (self.chart.domain != UNIT and decay < 2)):
            raise Diverges("the integral diverges at an end of the support")
        polynomial, fractions = partial_fractions(rest, self.chart)
        whole = self.field.sum(c / (n + 1) for n, c in enumerate(polynomial))
        return whole + self.field.sum(self._simple_fraction(*fraction) for fraction in fractions)

    def _simple_fraction(self, top: Element, f: Element, power: int) -> Element:
        """∫ top/fⁿ. The part along f′ integrates at once; the rest is a multiple of ∫ 1/fⁿ."""
        slope = f.diff(self.chart.u)
        leading = self.chart.polynomial(slope)
        along = [*self.chart.polynomial(top), self.field.zero][len(leading) - 1] / leading[-1]
        total = along * (self._log_between(f) if power == 1 else self._between(f ** (1 - power)) / (1 - power))
        return total + remainder * self._quadratic(f, power) if (remainder := top - along * slope) else total

    def _quadratic(self, f: Element, power: int) -> Element:
        """∫ 1/fⁿ for f = au² + bu + c."""
        (c, b, a), slope = self.chart.polynomial(f), f.diff(self.chart.u)
        gap, n = 4 * a * c - b**2, power - 1
        if n:
            return (self._between(slope / f**n) + a * (4 * n - 2) * self._quadratic(f, n)) / (gap * n)
        require(gap.sign())
        root = self.field.sqrt(self.field.powers.abs(gap))
        if gap.sign() == -1:
            return (self._log_between(slope - root) - self._log_between(slope + root)) / root
        quarter_turn = self.field(sp.pi) * self.field.powers.sign(a) * Fraction(1, 2)
        angles = [self.field.special.atom(sp.atan, self._at(slope, end) / root) for end in self._finite_ends()]
        lower, upper = angles[0] if angles else -quarter_turn, angles[1] if len(angles) > 1 else quarter_turn
        return 2 * (upper - lower) / root

    def _finite_ends(self) -> list[int]:
        return [0, 1] if self.chart.domain == UNIT else [0] if self.chart.domain == HALF_LINE else []

    def _at(self, element: Element, end: int) -> Element:
        return self.field.substitute(element, {self.chart.u: sp.Integer(end)})

    def _between(self, decaying: Element) -> Element:
        return self.field.sum(self._at(decaying, end) * (2 * end - 1) for end in self._finite_ends())

    def _log_between(self, f: Element) -> Element:
        """[log |f|], without the multiples of log u at infinity, which cancel in a convergent sum."""
        if not self._finite_ends():
            return self.field.zero
        upper = self._at(f, 1) if self.chart.domain == UNIT else self.chart.polynomial(f)[-1]
        return self.field.powers.log(upper / self._at(f, 0))
