"""Where symbols live: domains, and the parameter space with its seeded sample points."""

import random
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import islice

import mpmath
import sympy as sp

from symgeo.errors import InputError
from symgeo.numerics.compiled import compile_mpmath

Point = dict[sp.Symbol, sp.Expr]
ATTEMPTS_PER_POINT = 2000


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
        return Space(self.parameters, {**self.constants, **symbols}, (*self.assume, *assume))

    def sample(self, count: int, seed: int = 0, wide: bool = False) -> list[Point]:
        """Seeded points with short rational coordinates: of moderate size, or with `wide` over many decades."""
        points = list(islice(self._draws(random.Random(seed), wide), count))
        if len(points) < count:
            stated = ", ".join(map(str, self.assume or self.inequalities))
            raise InputError(f"no point satisfies the declared domains together with {stated}; loosen one of them")
        return points

    def _draws(self, rng: random.Random, wide: bool) -> Iterator[Point]:
        order, cyclic = self._order()
        symbols = list(self.domains)
        ends = {s: compile_mpmath([d.lower, d.upper], symbols) for s, d in self.domains.items()}
        holds = compile_mpmath(self.inequalities if cyclic else self.assume, symbols)
        failures = 0
        while failures < ATTEMPTS_PER_POINT:
            # Simplices and cones are thin in a box, so later attempts draw closer to a corner or a diagonal.
            shrink = 1.0 if failures < 8 else 10 ** -rng.uniform(0, 2.5)
            reach = rng.choice([0.5, 1, 2, 4, 6]) if wide else 0.45 + 2.5 * (failures > 200)
            drawn = dict.fromkeys(symbols, Fraction(1))
            numbers = dict.fromkeys(symbols, mpmath.mpf(1))
            try:
                with mpmath.workdps(30):
                    for symbol in order:
                        lower, upper = map(float, ends[symbol](*numbers.values()))
                        value = _draw(rng, lower, upper, self.domains[symbol].integer, reach, shrink)
                        drawn[symbol], numbers[symbol] = value, mpmath.mpf(value.numerator) / value.denominator
                    accepted = all(holds(*numbers.values()))
            except (ArithmeticError, TypeError, ValueError):
                accepted = False
            failures = 0 if accepted else failures + 1
            if accepted:
                yield {symbol: sp.Rational(value.numerator, value.denominator) for symbol, value in drawn.items()}

    def _order(self) -> tuple[list[sp.Symbol], bool]:
        position = {symbol: i for i, symbol in enumerate(self.domains)}
        needs = {s: sorted(d.free_symbols, key=position.__getitem__) for s, d in self.domains.items()}
        try:
            return list(TopologicalSorter(needs).static_order()), False
        except CycleError:
            return list(self.domains), True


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
