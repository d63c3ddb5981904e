"""Two points of one space: mu_1 and sigma_1 name the first, mu_2 and sigma_2 the second."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import sympy as sp

from symgeo.core.space import Domain, Point, Space

Renaming = dict[sp.Symbol, sp.Symbol]


@dataclass(frozen=True)
class Pair:
    single: Space
    first: Renaming
    second: Renaming

    @classmethod
    def of(cls, space: Space, taken: Iterable[str] = ()) -> "Pair":
        """If a name such as mu_1 is taken, the underscore is doubled for all."""
        names = {*taken, *(symbol.name for symbol in space.domains)}
        joint = next(
            "_" * length
            for length in count(1)
            if not any(f"{c.name}{'_' * length}{end}" in names for c in space.coordinates for end in "12")
        )
        first, second = (
            {c: sp.Symbol(f"{c.name}{joint}{end}", **c.assumptions0) for c in space.coordinates} for end in "12"
        )
        return cls(space, first, second)

    @cached_property
    def space(self) -> Space:
        ends, single = (self.first, self.second), self.single
        parameters = {end[c]: domain.substituted(end) for end in ends for c, domain in single.parameters.items()}
        return Space(parameters, single.constants, self.both(single.assume))

    def both(self, relations: Iterable[sp.Rel]) -> tuple[sp.Rel, ...]:
        """What is asked of one point, asked of each."""
        return tuple(dict.fromkeys(r.xreplace(end) for r in relations for end in (self.first, self.second)))

    def point(self, start: Point, end: Point) -> Point:
        """Two points of the single space as one of the pair's."""
        return {self.first.get(s, s): value for s, value in start.items()} | {
            self.second[c]: end[c] for c in self.single.coordinates
        }

    def ends(self, point: Point) -> tuple[Point, Point]:
        """One point of the pair's space as two of the single one."""
        start, end = ({s: point[end.get(s, s)] for s in self.single.domains} for end in (self.first, self.second))
        return start, end

    @property
    def unbounded(self) -> Space:
        """The pair's symbols with no inequalities, for angles that have been moved past their bounds."""
        return Space(dict.fromkeys(self.space.domains, Domain()))
