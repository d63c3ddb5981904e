"""Where symbols live: domains, and the parameter space with its seeded sample points."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Any

import mpmath
import sympy as sp

from symgeo.errors import InputError
from symgeo.numerics.compiled import Number, compile_mpmath

Point = dict[sp.Symbol, sp.Expr]
Draw = dict[sp.Symbol, Fraction]
Evaluator = Callable[[Draw], list[Number]]
ATTEMPTS_PER_POINT = 2000
# Signs are judged on a cloud of points: a few of moderate size first, then the rest over many decades.
CLOUD_SIZE, CLOUD_CORE, CLOUD_DIGITS = 128, 8, 40


@dataclass(frozen=True)
class Domain:
    """An interval of the reals, or the integers from `lower` to `upper` inclusive."""

    lower: sp.Expr = sp.S.NegativeInfinity
    upper: sp.Expr = sp.S.Infinity
    integer: bool = False
    closed: tuple[bool, bool] = (False, False)

    @property
    def free_symbols(self) -> set[sp.Symbol]:
        return self.lower.free_symbols | self.upper.free_symbols

    def inequalities(self, symbol: sp.Expr) -> list[sp.Rel]:
        above = sp.Ge if self.integer or self.closed[0] else sp.Gt
        below = sp.Le if self.integer or self.closed[1] else sp.Lt
        ends = [(above, self.lower), (below, self.upper)]
        return [relation(symbol, end, evaluate=False) for relation, end in ends if not end.is_infinite]

    def substituted(self, values: Mapping[sp.Symbol, sp.Expr]) -> "Domain":
        return Domain(self.lower.xreplace(values), self.upper.xreplace(values), self.integer, self.closed)


@dataclass(frozen=True)
class Space:
    """The coordinates in order, the constants, and the inequalities that cut the space."""

    parameters: Mapping[sp.Symbol, Domain]
    constants: Mapping[sp.Symbol, Domain] = field(default_factory=dict)
    assume: tuple[sp.Rel, ...] = ()
    _base: "Space | None" = field(default=None, compare=False, repr=False)

    def __getstate__(self) -> dict[str, Any]:
        return {"parameters": self.parameters, "constants": self.constants, "assume": self.assume, "_base": None}

    @property
    def coordinates(self) -> tuple[sp.Symbol, ...]:
        return tuple(self.parameters)

    @cached_property
    def domains(self) -> dict[sp.Symbol, Domain]:
        return {**self.constants, **self.parameters}

    @cached_property
    def inequalities(self) -> tuple[sp.Rel, ...]:
        """Everything that a point must satisfy, but for being an integer."""
        bounds = (bound for symbol, domain in self.domains.items() for bound in domain.inequalities(symbol))
        return (*bounds, *self.assume)

    def extended(self, symbols: Mapping[sp.Symbol, Domain], assume: Iterable[sp.Rel] = ()) -> "Space":
        """This space with further symbols, as constants, and further inequalities."""
        assume = tuple(assume)
        base = None if assume or self.domains.keys() & symbols.keys() else self
        return Space(self.parameters, {**self.constants, **symbols}, (*self.assume, *assume), base)

    def is_positive(self, expr: sp.Expr) -> bool:
        """Whether the declared bounds alone show a symbol or a number to be positive."""
        if expr not in self.domains:
            return bool(expr.is_positive)
        domain = self.domains[expr]
        return bool(domain.lower.is_positive or (domain.lower == 0 and not domain.integer))

    def sample(self, count: int, seed: int = 0, wide: bool = False) -> list[Point]:
        """Seeded points with short rational coordinates: of moderate size, or with `wide` over many decades."""
        rng = random.Random(seed)
        points = [self._point(rng, wide, {}) for _ in range(count)]
        return [{s: sp.Rational(point[s].numerator, point[s].denominator) for s in self.domains} for point in points]

    def cloud_point(self, number: int) -> dict[sp.Symbol, Number]:
        """A point of the cloud, in mpmath numbers."""
        return self._cloud_point(number)[1]

    def _cloud_point(self, number: int) -> tuple[Draw, dict[sp.Symbol, Number]]:
        if number not in self._cloud:
            given, numbers = self._base._cloud_point(number) if self._base else ({}, {})
            point = self._point(random.Random(number + CLOUD_SIZE * len(given)), number >= CLOUD_CORE, given)
            kept = {s: numbers[s] for s, value in given.items() if point[s] == value}
            self._cloud[number] = point, {s: kept.get(s) or _number(value) for s, value in point.items()}
        return self._cloud[number]

    @cached_property
    def _cloud(self) -> dict[int, tuple[Draw, dict[sp.Symbol, Number]]]:
        return {}

    def _point(self, rng: random.Random, wide: bool, given: Draw) -> Draw:
        order, bounds, holds = self._sampler
        for attempt in range(ATTEMPTS_PER_POINT):
            # Simplices and cones are thin in a box, so later attempts draw closer to a corner or a diagonal.
            shrink = 1.0 if attempt < 4 else 10 ** -rng.uniform(0, 2.5)
            reach = rng.choice([0.5, 1, 2, 4, 6]) if wide and attempt < 40 else 0.45 + 2.5 * (attempt > 200)
            point = dict.fromkeys(self.domains, Fraction(1)) | given
            try:
                for symbol in order:
                    if symbol not in given:
                        (lower, upper), integer = bounds[symbol](point), self.domains[symbol].integer
                        point[symbol] = _draw(rng, float(lower), float(upper), integer, reach, shrink)
                        if not (integer or lower < _number(point[symbol]) < upper):
                            raise OverflowError("a bound is beyond the reach of floats")
                if given or all(holds(point)):
                    return point
            except (ArithmeticError, TypeError, ValueError):
                given = given if attempt < 4 else {}
        stated = ", ".join(map(str, self.assume or self.inequalities))
        raise InputError(f"no point satisfies the declared domains together with {stated}; loosen one of them")

    @cached_property
    def _sampler(self) -> tuple[list[sp.Symbol], dict[sp.Symbol, Evaluator], Evaluator]:
        order, cyclic = self._order()
        bounds = {symbol: _evaluator([domain.lower, domain.upper]) for symbol, domain in self.domains.items()}
        return order, bounds, _evaluator(self.inequalities if cyclic else self.assume)

    def _order(self) -> tuple[list[sp.Symbol], bool]:
        position = {symbol: i for i, symbol in enumerate(self.domains)}
        needs = {s: sorted(d.free_symbols, key=position.__getitem__) for s, d in self.domains.items()}
        try:
            return list(TopologicalSorter(needs).static_order()), False
        except CycleError:
            return list(self.domains), True


def _number(value: Fraction) -> Number:
    return mpmath.fdiv(value.numerator, value.denominator, dps=CLOUD_DIGITS)


def _evaluator(expressions: Sequence[sp.Basic]) -> Evaluator:
    symbols = list(set().union(*(expression.free_symbols for expression in expressions)))
    function = compile_mpmath(expressions, symbols)

    def evaluate(point: Draw) -> list[Number]:
        with mpmath.workdps(CLOUD_DIGITS):
            return function(*(_number(point[symbol]) for symbol in symbols))

    fixed = None if symbols else [float(value) for value in evaluate({})]
    return evaluate if fixed is None else lambda _: fixed


def _draw(rng: random.Random, lower: float, upper: float, integer: bool, reach: float, shrink: float) -> Fraction:
    """A short fraction strictly between the ends, within `reach` decades of unit distance from a finite one."""
    size = 10 ** rng.uniform(-reach, reach)
    infinity = float("inf")
    if integer:
        start = -3 if lower == -infinity and upper == infinity else lower if lower > -infinity else upper - 9
        first = int(mpmath.ceil(start))
        last = int(min(upper, first + 3 + 4 * size))
        return Fraction(rng.randint(min(first + 2 * (reach < 0.5), last), last))
    if not lower < upper:
        raise ValueError("empty interval")
    if lower == -infinity and upper == infinity:
        value, room = rng.choice([-1, 1]) * size * shrink / 2, size * shrink / 2
    elif upper == infinity:
        value, room = lower + size, size
    elif lower == -infinity:
        value, room = upper - size, size
    else:
        anchor = 0 if shrink < 1 and lower < 0 < upper else lower
        value = anchor + (lower + (upper - lower) * size / (1 + size) - anchor) * shrink
        room = min(value - lower, upper - value)
    # A prime denominator keeps points off the integers and halves, where formulas have removable poles.
    denominator = 97
    while denominator * room < 8:
        denominator *= 11
    numerator = round(value * denominator)
    return Fraction(numerator + (numerator % 97 == 0), denominator)
