"""Numerical looks at exact elements, in ball arithmetic: their sign over the space, and hidden zeros."""

import random
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import flint
import mpmath
import sympy as sp
from sympy.core.function import AppliedUndef

from symgeo.algebra.element import Element
from symgeo.algebra.ring import Generator, Polynomial
from symgeo.numerics.compiled import compile_mpmath
from symgeo.numerics.points import CLOUD_DIGITS, CLOUD_SIZE, cloud_point

if TYPE_CHECKING:
    from symgeo.algebra.field import Field

Ball = Any
BITS = 200
# What a generator's value may be off by, relatively. It leaves room for cancellation inside its argument.
UNCERTAINTY = flint.arb(1, 10.0 ** (8 - CLOUD_DIGITS))
POINTS_FOR_ZERO = 6


class Probe:
    def __init__(self, field: "Field") -> None:
        self.field = field
        self._values: dict[tuple[Generator, int], Ball] = {}
        self._functions: dict[Generator, Any] = {}
        self._signs: dict[Element, int | None] = {}

    def sign(self, element: Element) -> int | None:
        if (value := element.rational) is not None:
            return (value > 0) - (value < 0)
        if element not in self._signs:
            self._signs[element] = self._evident_sign(element) or self._sampled_sign(element)
        return self._signs[element]

    def _evident_sign(self, element: Element) -> int | None:
        """The sign, if above and below the line all terms share one."""
        sign, ring = 1, self.field.ring
        odd = [ring.factor(number) for number, power in element.bottom.items() if power % 2]
        for polynomial in [element.top, *odd]:
            terms = list(ring.terms(polynomial))
            signs = {1 if coefficient > 0 else -1 for _, coefficient in terms}
            if len(signs) > 1 or not all(g.positive or n % 2 == 0 for monomial, _ in terms for g, n in monomial):
                return None
            sign *= signs.pop()
        return sign

    def _sampled_sign(self, element: Element) -> int | None:
        if not all(map(self._computable, element.generators)):
            return None
        domains = self.field.space.domains
        # On the integers a single zero counts; on the reals it is a set of measure zero.
        discrete = any(domains[symbol].integer for symbol in element.symbols)
        signs = set()
        for value in self.values(element, CLOUD_SIZE if element.symbols else 1):
            if value > 0 or value < 0:
                signs.add(1 if value > 0 else -1)
            elif discrete and value.is_finite():
                return None
            if len(signs) > 1:
                return None
        return signs.pop() if signs else None

    def vanishes(self, element: Element) -> bool:
        """Whether the element is zero to working precision at every one of several points."""
        generators = element.generators
        if all(generator.expr.is_Symbol and generator not in self.field.names.exact for generator in generators):
            return False
        points = CLOUD_SIZE if any(generator.function is sp.sign for generator in generators) else POINTS_FOR_ZERO
        seen = 0
        for value in self.values(element.numerator, points):
            if value > 0 or value < 0:
                return False
            seen += value.is_finite()
        return seen >= POINTS_FOR_ZERO / 2

    def looks_constant(self, element: Element) -> bool:
        first, second = self.values(element, 2)
        return bool(first.is_finite() and second.is_finite() and first.overlaps(second))

    def negative_place(self, element: Element) -> dict[sp.Symbol, Any] | None:
        """A point of the cloud at which the element is negative."""
        if self.sign(element) == 1 or not all(map(self._computable, element.generators)):
            return None
        places = (i for i, value in enumerate(self.values(element, CLOUD_SIZE)) if value < 0)
        return next((cloud_point(self.field.space, i) for i in places), None)

    def is_negative_at_first_point(self, element: Element) -> bool:
        return bool(next(self.values(element, 1)) < 0)

    def values(self, element: Element, count: int, first: int = 0) -> Iterator[Ball]:
        """The values at the first points of the space's cloud; not finite where there is no real value."""
        ring = self.field.ring
        parts = [(element.top, 1), *((ring.factor(number), -power) for number, power in element.bottom.items())]
        evaluators = [(self._evaluator(polynomial), power) for polynomial, power in parts]
        for point in range(first, first + count):
            with flint.ctx.workprec(BITS):
                value = flint.arb(1)
                for evaluate, power in evaluators:
                    value *= evaluate(point) ** power
            yield value

    def _evaluator(self, polynomial: Polynomial) -> Any:
        generators, terms = self.field.ring.degrees(polynomial), list(self.field.ring.terms(polynomial))

        def evaluate(point: int) -> Ball:
            values = {generator: self._value(generator, point) for generator in generators}
            total = flint.arb(0)
            for monomial, term in terms:
                for generator, power in monomial:
                    term = values[generator] ** power * term
                total += term
            return total

        return evaluate

    def _computable(self, generator: Generator) -> bool:
        if generator in self.field.names.exact:
            return all(map(self._computable, self.field.names.exact[generator].generators))
        expr = generator.expr
        return expr.free_symbols <= self.field.space.domains.keys() and not expr.has(AppliedUndef, sp.Integral, sp.Sum)

    def _value(self, generator: Generator, point: int) -> Ball:
        if (generator, point) not in self._values:
            self._values[generator, point] = self._compute(generator, point)
        return self._values[generator, point]

    def _compute(self, generator: Generator, point: int) -> Ball:
        space, exact = self.field.space, self.field.names.exact
        if generator in exact:
            return next(self.values(exact[generator], 1, point))
        if generator.expr in space.domains:
            return flint.arb(cloud_point(space, point)[generator.expr])
        if generator not in self._functions:
            symbols = list(generator.expr.free_symbols)
            function = compile_mpmath([generator.expr], symbols) if self._computable(generator) else None
            self._functions[generator] = symbols, function
        symbols, function = self._functions[generator]
        if function is None:
            # Any value serves for an independent quantity; at worst a hidden zero stays hidden.
            return flint.arb(random.Random(f"{generator.index} {point}").uniform(1, 2))
        try:
            with mpmath.workdps(CLOUD_DIGITS):
                value = function(*(cloud_point(space, point)[symbol] for symbol in symbols))[0]
        except (ArithmeticError, ValueError, TypeError, mpmath.libmp.NoConvergence):
            return flint.arb.nan()
        if isinstance(value, mpmath.mpc) and not value.imag:
            value = value.real
        if not isinstance(value, mpmath.mpf) or not mpmath.isfinite(value):
            return flint.arb.nan()
        return flint.arb(value) * UNCERTAINTY
