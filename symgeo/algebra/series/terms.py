"""The first terms of a formula as a symbol falls to 0, each a power or an exponential times its whole coefficient."""

from dataclasses import dataclass

import sympy as sp

from symgeo.algebra.element import Element
from symgeo.algebra.field import Field
from symgeo.algebra.powers import Units
from symgeo.algebra.series.cases import GenericCase, Undecided
from symgeo.algebra.series.expansion import Approach
from symgeo.algebra.series.scale import ONE, Scale
from symgeo.algebra.series.series import Term
from symgeo.core.errors import MathError
from symgeo.core.space import Domain, Space

# How many terms may cancel, and the work that one formula may take.
MOST_CANCELLED, MOST_STEPS = 30, 2_000_000
_LOGARITHM = sp.Dummy("L", negative=True)


@dataclass(frozen=True)
class Terms:
    """The terms, largest first. What is left out is of the size `rest` up to logarithms, or None if nothing is."""

    terms: tuple[sp.Expr, ...]
    rest: sp.Expr | None


class LogarithmicCase(GenericCase):
    """The logarithm of the small symbol is part of the coefficients, so that 1/(1 + log x) is one term."""

    def __init__(self, space: Space) -> None:
        # In exponentials and logarithms, the field sees that sinh(2 asinh 1) is 2√2.
        super().__init__(Field(space.extended({_LOGARITHM: Domain(upper=sp.Integer(-20))}), Units(hyperbolic=False)))
        self.logarithm = self.field(_LOGARITHM)

    def term_of_base(self, base: Scale | int, coefficient: Element) -> Term:
        return (ONE, -self.logarithm * coefficient) if base == 1 else super().term_of_base(base, coefficient)

    def exponential(self, exponent: Element) -> Term:
        slope = self.fixed(exponent.diff(_LOGARITHM))
        return Scale.of(0, self.field.one) ** -slope, self.field.powers.exp(exponent - slope * self.logarithm)

    def fixed(self, coefficient: Element) -> Element:
        if _LOGARITHM in coefficient.symbols:
            raise Undecided
        return coefficient

    def signum(self, element: Element) -> Element:
        return self.field(self.sign(element)) if _LOGARITHM in element.symbols else super().signum(element)

    def _sign_of_factor(self, factor: Element) -> int:
        moving = [generator for generator in factor.generators if _LOGARITHM in generator.symbols]
        if moving == self.logarithm.generators:
            *lower, highest = factor.coefficients(moving[0])
            if not (sign := self.sign(highest)):
                raise Undecided
            return -sign if len(lower) % 2 else sign
        if moving and factor.sign() is None:
            raise Undecided
        return super()._sign_of_factor(factor)


class NearZero(Approach):
    """x falls to 0. The symbols of `space` stay in the coefficients."""

    most_steps = MOST_STEPS

    def __init__(self, x: sp.Symbol, space: Space) -> None:
        super().__init__(LogarithmicCase(space), x, sp.S.Zero, 1)
        self._space = space.extended({x: Domain(sp.S.Zero)})

    def first_terms(self, expr: sp.Expr, count: int) -> Terms:
        """Fewer than `count` only if the series ends, or if no further term was found."""
        self._steps, order, before = 0, count + 1, None
        while True:
            series = self.series(expr, order)
            kept = [term for term in series.terms if not self.case.is_zero(term[1])]
            if len(kept) >= count or series.error is None:
                break
            if len(kept) == before and self._is_whole(expr, kept):
                return self._written(kept, None)
            if order > count + MOST_CANCELLED:
                break
            order, before = order + max(count - len(kept), order // 3, 2), len(kept)
        if not kept and series.error is not None:
            raise Undecided
        return self._written(kept[:count], kept[count][0] if len(kept) > count else series.error)

    def _is_whole(self, expr: sp.Expr, terms: list[Term]) -> bool:
        gap = expr - sp.Add(*self._written(terms, None).terms)
        try:
            return Field.suited_to([gap], self._space, hyperbolic=False)(gap).vanishes()
        except MathError:
            return False

    def _written(self, terms: list[Term], rest: Scale | None) -> Terms:
        products = tuple(self._coefficient(coefficient) * self._scale(scale) for scale, coefficient in terms)
        return Terms(products, rest and self._scale(rest))

    def _coefficient(self, element: Element) -> sp.Expr:
        return element.formula().to_sympy().xreplace({_LOGARITHM: sp.log(self.x)})

    def _scale(self, scale: Scale) -> sp.Expr:
        power, exponent = sp.S.Zero, sp.S.Zero
        for base, coefficient in scale.logarithm:
            if base == 1:
                power = -self._coefficient(coefficient)
            else:
                exponent += self._coefficient(coefficient) * self._scale(Scale.of(base, self.case.field.one))
        return self.x**power * sp.exp(exponent)
