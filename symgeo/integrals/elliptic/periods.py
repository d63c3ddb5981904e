"""Integrals of rational functions of s and of square roots of polynomials in s."""

from collections.abc import Callable, Iterator
from typing import Any

import sympy as sp

from symgeo.algebra import Element, Field, Generator
from symgeo.algebra.polynomial import Poly
from symgeo.integrals.elliptic.elementary import elementary
from symgeo.integrals.elliptic.hermite import Arc, Basic, Reduced, reduced
from symgeo.integrals.elliptic.legendre import Legendre
from symgeo.integrals.elliptic.substitution import Algebraic


class Irreducible(Exception):
    """The integrand is of no kind that reduces."""


class Periods:
    """`spelled` maps each K, E and Π to the same function of named arguments."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.spelled: dict[sp.Expr, sp.Expr] = {}
        self._values: dict[Basic, Element] = {}
        self._forms: dict[Arc, Legendre | None] = {}

    def integrate(self, integral: Algebraic) -> Element:
        try:
            parts = [part for piece in self._smooth_pieces(integral) for part in self._reduced(integral.s, *piece)]
        except ZeroDivisionError:
            raise Irreducible from None
        return self.field.sum(self._evaluated(part, integral.s) for part in parts)

    def _smooth_pieces(self, integral: Algebraic) -> list[tuple[Element, Element, Element]]:
        """The integrand and its range, split at a kink that stays inside the range."""
        integrand, s, inner = integral.integrand, integral.s, integral.integrand.field
        lower, upper = self.field(integral.lower), self.field(integral.upper)
        signs = [g for g in integrand.generators if g.function is sp.sign and s in g.symbols]
        if not signs:
            return [(integrand, lower, upper)]
        line = self._polynomial(signs[0].argument, s)
        if line.degree != 1 or (line(lower) * line(upper)).sign() != -1 or not (start := line(lower).sign()):
            raise Irreducible
        kink, same = -line[0] / line[1], {g: inner.element(g) for g in integrand.generators}
        before, after = (inner.adopt(integrand, same | {signs[0]: inner(sign)}) for sign in (start, -start))
        return [(before, lower, kink), (after, kink, upper)]

    def _reduced(self, s: sp.Symbol, integrand: Element, lower: Element, upper: Element) -> Iterator[Reduced]:
        """One reduction for each product of roots in the integrand."""
        inner = integrand.field
        terms, below = integrand.separate([s])
        bottom = inner.product(factor**-power for factor, power in below.items())
        rational_parts: dict[tuple[Generator, ...], Element] = {}
        for monomial, coefficient in terms.items():
            roots = tuple(g for g, _ in monomial if g.expr != s)
            term = coefficient * inner.monomial(tuple((g, n) for g, n in monomial if g.expr == s))
            rational_parts[roots] = rational_parts.get(roots, inner.zero) + term
        for roots, part in rational_parts.items():
            yield self._on_curve(part * bottom, [_radicand(root) for root in roots], s, lower, upper)

    def _on_curve(
        self, rational: Element, radicands: list[Element], s: sp.Symbol, lower: Element, upper: Element
    ) -> Reduced:
        """∫ R √Q ds, written as R Q/√Q."""
        inner, scales = rational.field, [_middle_power(radicand, 4) for radicand in radicands]
        rational *= inner.product(radicand / scale for radicand, scale in zip(radicands, scales))
        poles = {pole / _middle_power(pole, 2): order for pole, order in rational.separate([s])[1].items()}
        top = rational * inner.product(pole**order for pole, order in poles.items())
        arc = Arc(tuple(self._polynomial(q / scale**2, s) for q, scale in zip(radicands, scales)), lower, upper)
        return reduced(arc, self._polynomial(top, s), {self._polynomial(p, s): n for p, n in poles.items()})

    def _polynomial(self, element: Element | None, s: sp.Symbol) -> Poly:
        if element is None or any(s in g.symbols and g.expr != s for g in element.generators):
            raise Irreducible
        by_power = {sum(n for _, n in monomial): value for monomial, value in element.separate([s])[0].items()}
        powers = range(max(by_power, default=0) + 1)
        return Poly.of(self.field, *(self.field.adopt(by_power[n]) if n in by_power else 0 for n in powers))

    def _evaluated(self, combination: Reduced, s: sp.Symbol) -> Element:
        boundary, basics = combination
        for basic in basics:
            if basic not in self._values:
                self._values[basic] = self._value(basic, s)
        return boundary + self.field.dot((weight, self._values[basic]) for basic, weight in basics.items())

    def _value(self, basic: Basic, s: sp.Symbol) -> Element:
        """In closed form if possible. One with irrational roots is named, so that the algebra stays rational."""
        if basic.arc.square.degree <= 2 and (value := elementary(basic)) is not None:
            return value
        if basic.arc not in self._forms:
            self._forms[basic.arc] = Legendre.of(basic.arc, self._atom)
        form = self._forms[basic.arc]
        if not form or not (terms := form.integral(basic)):
            return self._named(basic, s, lambda: basic.to_sympy(s), self.field.zero)
        elliptic, rest = terms
        return rest + (elliptic if form.rational else self._named(basic, s, elliptic.to_sympy, rest))

    def _named(self, basic: Basic, s: sp.Symbol, definition: Callable[[], sp.Expr], left_out: Element) -> Element:
        def derivative(parameter: sp.Symbol) -> Element:
            return self._evaluated(basic.diff(parameter), s) - left_out.diff(parameter)

        return self.field.names.define(self.field.names.numbered("I"), definition, basic.symbols, derivative)

    def _atom(self, function: Any, *arguments: Element) -> Element:
        names, (*characteristic, m) = self.field.names, arguments
        short = [*(names.abbreviate(names.numbered("n"), n) for n in characteristic), names.abbreviate("m", m)]
        # The derivatives bring in K and E, whichever was asked for.
        for kind, count in ((sp.elliptic_k, 1), (sp.elliptic_e, 1), (function, len(arguments))):
            atom = self.field.special.atom(kind, *arguments[-count:])
            if generator := atom.generator:
                self.spelled[generator.expr] = kind(*(argument.to_sympy() for argument in short[-count:]))
        return atom


def _middle_power(polynomial: Element, parts: int) -> Element:
    """Dividing by this centres the powers of the exponentials, so that they pair up into sinh and cosh."""
    field, degrees = polynomial.field, polynomial.field.ring.degrees(polynomial.top)
    return field.monomial(tuple((g, n // parts) for g, n in degrees.items() if isinstance(g.expr, sp.exp)))


def _radicand(root: Generator) -> Element:
    if root.function is not sp.exp or not root.relation or root.relation[0] != 2:
        raise Irreducible
    return root.relation[1]
