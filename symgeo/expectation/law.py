"""A weight on its variables, and integrals against it: piece by piece, and one variable at a time."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import sympy as sp

from symgeo.algebra import Element, Field
from symgeo.expectation.chart import Chart
from symgeo.expectation.conditions import Unreduced, positivity, strongest
from symgeo.expectation.kernels import Kernel
from symgeo.expectation.pieces import Piece, smooth_pieces
from symgeo.expectation.remainder import Remainder
from symgeo.expectation.search import Search
from symgeo.expectation.weights import ingredients, log_size
from symgeo.models.space import Domain, Space

Variables = Mapping[sp.Symbol, Domain]


@dataclass(frozen=True)
class Integrated:
    value: Element
    conditions: tuple[sp.Rel, ...] = ()


def integrate(weight: sp.Expr, factors: Sequence[sp.Expr], variables: Variables, field: Field) -> list[Integrated]:
    """∫ weight·factor for each factor, in `field`. The weight must not be negative; integer variables are summed."""
    law = Law(weight, variables, field, factors)
    return [law.integral(lambda part, i=i: [part.field(part.piece.formulas[i + 1])]) for i in range(len(factors))]


class Law:
    """`others` are the functions to be integrated, if they have kinks or periods that the weight does not show."""

    def __init__(self, weight: sp.Expr, variables: Variables, field: Field, others: Sequence[sp.Expr] = ()) -> None:
        self.field = field
        whole = Piece((weight, *map(sp.S.One.__mul__, others)), variables, field.space)
        self.parts = [Part(piece, field) for piece in smooth_pieces(whole)]

    def integral(self, factors: Callable[..., Sequence[Element]], closed: bool = False) -> Integrated:
        """∫ weight · Π factors(part). With `closed` it raises `Unreduced` rather than name an integral."""
        found = [(part.share, term) for part in self.parts for term in part.integral(factors(part), closed)]
        conditions = strongest((c for _, term in found for c in term.conditions), self.field)
        return Integrated(self.field.dot([(share, term.value) for share, term in found]), conditions)


class Part:
    """One smooth piece, with a field of its own in which the variables are symbols."""

    def __init__(self, piece: Piece, target: Field) -> None:
        self.piece, self.target, self.field = piece, target, target
        weight, *others = piece.formulas
        if piece.variables or piece.case:
            self.field = Field.suited_to([*ingredients(weight), *others], piece.space.extended(piece.variables))
        self.share = target.product((1 + target.powers.sign(target(side))) / 2 for side in piece.case)

    @cached_property
    def log_weight(self) -> Element:
        return log_size(self.piece.formulas[0], self.field)

    def integral(self, factors: Sequence[Element], closed: bool) -> list[Integrated]:
        if not self.piece.variables:
            value = self.field.product([self.field(self.piece.formulas[0]), *factors])
            return [Integrated(value if self.field is self.target else self.target.adopt(value))]
        return self._level.integral(factors, closed)

    @cached_property
    def _level(self) -> "_Level":
        variables = {x: _centred(self.piece, x) for x in self.piece.variables}
        return _Level(self.log_weight, variables, self.piece.space, self.target)


class _Level:
    """The integral over the last of some variables. Each kernel that takes it leaves a weight on the others."""

    def __init__(self, log_weight: Element, variables: Variables, space: Space, target: Field) -> None:
        self.log_weight, self.variables, self.space, self.target = log_weight, variables, space, target
        *others, x = variables
        self._others = {other: variables[other] for other in others}
        self._search = Search(Chart.standard(log_weight, x, variables[x], space.extended(self._others)))
        self._outer: dict[Kernel, _Level] = {}
        self._scales: dict[Kernel, Element] = {}

    def integral(self, factors: Sequence[Element], closed: bool) -> list[Integrated]:
        with suppress(Unreduced):
            return self._search.find(lambda kernel: self._through(kernel, factors, True))
        if closed:
            raise Unreduced
        if self._others:
            with suppress(Unreduced):
                return self._search.find(lambda kernel: self._through(kernel, factors, False))
        return [Integrated(self._remainder.integral(self.log_weight.field.product(factors)))]

    def _through(self, kernel: Kernel, factors: Sequence[Element], closed: bool) -> list[Integrated]:
        positive: list[Element] = []
        value = kernel.integral(kernel.field.product(map(kernel.chart.pull, factors)), positive)
        conditions = tuple(condition for element in dict.fromkeys(positive) for condition in positivity(element))
        if self._others and any(condition.has(*self._others) for condition in conditions):
            raise Unreduced
        if not self._others:
            if kernel not in self._scales:
                self._scales[kernel] = kernel.field.powers.exp(kernel.log_scale)
            return [Integrated(self.target.adopt(value * self._scales[kernel]), conditions)]
        if kernel not in self._outer:
            self._outer[kernel] = _Level(kernel.log_scale, self._others, self.space, self.target)
        terms = self._outer[kernel].integral([value], closed)
        return [Integrated(term.value, conditions + term.conditions) for term in terms]

    @cached_property
    def _remainder(self) -> Remainder:
        return Remainder(self.log_weight, self.variables, self.space, self.target)


def _centred(piece: Piece, x: sp.Symbol) -> Domain:
    """A whole period may start anywhere. Starting it at the formula's own phase takes the phase out."""
    domain, formulas = piece.variables[x], sp.Tuple(*piece.formulas)
    waves = sorted((wave for wave in formulas.atoms(sp.cos, sp.sin) if wave.has(x)), key=sp.default_sort_key)
    bounds = [other.free_symbols for other in piece.variables.values()]
    if not waves or domain.integer or x in set().union(*bounds) or formulas.xreplace({w: sp.Dummy() for w in waves}).has(x):
        return domain
    period, rates = domain.upper - domain.lower, [wave.args[0].diff(x) for wave in waves]
    if not all((rate * period / (2 * sp.pi)).is_Integer for rate in rates):
        return domain
    phase = -waves[0].args[0].xreplace({x: sp.S.Zero}) / rates[0]
    earlier = list(piece.variables)[: list(piece.variables).index(x)]
    if not (phase.free_symbols & set(piece.variables)) <= set(earlier):
        return domain
    return Domain(phase - period / 2, phase + period / 2)
