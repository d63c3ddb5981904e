"""The two kernels whose moments are modified Bessel functions."""

from math import comb

import sympy as sp

from symgeo.algebra import Element
from symgeo.integrals.chart import HALF_LINE, UNIT, Chart
from symgeo.integrals.conditions import Reach, Unreduced, require
from symgeo.integrals.kernels.kernel import Kernel


class ReciprocalKernel(Kernel):
    """∫ u^(p−1) exp(−au − b/u) du = 2 (b/a)^(p/2) K_p(2√(ab)) on (0, ∞), against powers of u."""

    name = "the Bessel K kernel"
    intervals = (HALF_LINE,)

    def __init__(self, chart: Chart) -> None:
        super().__init__(chart)
        self.log_scale, linear, reciprocal = self.exponent(0, 1, -1)
        self.a, self.b = -linear, -reciprocal
        decays = {self.a.sign(), self.b.sign()} <= {1, None}
        require(decays, "the weight does not decay exponentially at both ends", reach=Reach.EXPONENT)
        self.order, self.cofactor = chart.powers.get(self.u, self.field.zero) + 1, chart.cofactor([self.u])

    def integral(self, function: Element, positive: list[Element]) -> Element:
        field = self.field
        terms, below = self.chart.terms(function * self.cofactor)
        self.refuse_poles(below, self.u)
        root_a, root_b, total = field.sqrt(self.a), field.sqrt(self.b), field.zero
        for monomial, coefficient in terms.items():
            p = self.order + self.chart.read(monomial, [], [field.powers.log(self.u)])[1][0] - below.get(self.u, 0)
            bessel = field(sp.besselk(p.to_sympy(), (2 * root_a * root_b).to_sympy()))
            total += 2 * coefficient * field.power(root_b / root_a, p) * bessel
        positive += [self.a, self.b]
        return total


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
