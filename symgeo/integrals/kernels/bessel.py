"""An exponential of a cosine, whose moments are modified Bessel functions."""

from math import comb

import sympy as sp

from symgeo.algebra import Element
from symgeo.integrals.chart import UNIT, Chart
from symgeo.integrals.conditions import Reach, Unreduced, require
from symgeo.integrals.kernels.kernel import Kernel


class CircularKernel(Kernel):
    """exp(a cos φ + b sin φ) over whole turns of φ, against polynomials in cos φ and sin φ."""

    name = "the Bessel I kernel"
    intervals = (UNIT,)

    def __init__(self, chart: Chart) -> None:
        super().__init__(chart)
        field = self.field
        angles = [g.argument for g in field.ring.generators if g.function is sp.cos and chart.u in g.symbols]
        if len(angles) != 1 or not (angle := angles[0]):
            raise Unreduced("the weight is not a function of one angle", reach=Reach.INTERVAL)
        turns = (angle / (2 * self.u * field(sp.pi))).rational
        if not turns or turns.denominator != 1:
            raise Unreduced("the angle ", angle, " does not make whole turns", reach=Reach.EXPONENT)
        self.cos, self.sin = (field(f(2 * sp.pi * int(turns) * chart.u)) for f in (sp.cos, sp.sin))
        self.a, self.b = (chart.exponent.partial(e.generators[0]) for e in (self.cos, self.sin))
        self.log_scale, self.cofactor = chart.exponent - self.a * self.cos - self.b * self.sin, chart.cofactor([])
        linear = all(map(chart.is_free, (self.a, self.b, self.log_scale)))
        require(linear, "the weight's exponent is not linear in the cosine and the sine", reach=Reach.EXPONENT)
        self.radius = field.sqrt(self.a**2 + self.b**2) if self.b else self.a

    def integral(self, function: Element, positive: list[Element]) -> Element:
        field, function = self.field, function * self.cofactor
        for atom in map(field.element, self.chart.moving(function)):
            require(atom in (self.cos, self.sin), "the integrand holds ", atom)
        if self.b:
            # Turn the angle until the exponent is radius · cos φ.
            c, s = self.a / self.radius, self.b / self.radius
            turned = {self.cos: c * self.cos - s * self.sin, self.sin: s * self.cos + c * self.sin}
            function = field.adopt(function, {e.generators[0]: image for e, image in turned.items()})
        terms, below = function.separate([self.chart.u])
        self.refuse_poles(below)
        total = field.zero
        for monomial, coefficient in terms.items():
            (n, odd), _ = self.chart.read(monomial, [self.cos, self.sin], [])
            if not odd:
                total += coefficient * field.sum(self._bessel(abs(n - 2 * k)) * comb(n, k) for k in range(n + 1)) / 2**n
        return total

    def _bessel(self, order: int) -> Element:
        return self.field(sp.besseli(order, self.radius.to_sympy()))
