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
    # The space of the second point, if that lies in another family. Then the constants are renamed too.
    other: Space | None = None

    @classmethod
    def of(cls, space: Space, taken: Iterable[str] = (), other: Space | None = None) -> "Pair":
        """If a name such as mu_1 is taken, the underscore is doubled for all."""
        groups = (space.domains, other.domains) if other else (space.parameters, space.parameters)
        names = {*taken, *(symbol.name for symbol in [*space.domains, *groups[1]])}
        joint = next(
            "_" * length
            for length in count(1)
            if not any(f"{c.name}{'_' * length}{end}" in names for group in groups for c in group for end in "12")
        )
        first, second = (
            {c: sp.Symbol(f"{c.name}{joint}{end}", **c.assumptions0) for c in group} for group, end in zip(groups, "12")
        )
        return cls(space, first, second, other)

    @cached_property
    def space(self) -> Space:
        sides = ((self.first, self.single), (self.second, self.other or self.single))
        parameters = {end[c]: domain.substituted(end) for end, side in sides for c, domain in side.parameters.items()}
        constants = {end.get(c, c): d.substituted(end) for end, side in sides for c, d in side.constants.items()}
        return Space(parameters, constants, self.each(*(side.assume for _, side in sides)))

    def each(self, first: Iterable[sp.Rel], second: Iterable[sp.Rel]) -> tuple[sp.Rel, ...]:
        """What is asked of the first point, and what is asked of the second."""
        renamed = [*(r.xreplace(self.first) for r in first), *(r.xreplace(self.second) for r in second)]
        return tuple(dict.fromkeys(renamed))

    def both(self, relations: Iterable[sp.Rel]) -> tuple[sp.Rel, ...]:
        """What is asked of one point, asked of each."""
        return tuple(dict.fromkeys(r.xreplace(end) for r in relations for end in (self.first, self.second)))

    def point(self, start: Point, end: Point) -> Point:
        """Two points of the single space as one of the pair's."""
        return {self.first.get(s, s): value for s, value in start.items()} | {
            renamed: end[c] for c, renamed in self.second.items()
        }

    def ends(self, point: Point) -> tuple[Point, Point]:
        """One point of the pair's space as two of the single one."""
        start, end = ({s: point[end.get(s, s)] for s in self.single.domains} for end in (self.first, self.second))
        return start, end

    @property
    def unbounded(self) -> Space:
        """The pair's symbols with no inequalities, for angles that have been moved past their bounds."""
        return Space(dict.fromkeys(self.space.domains, Domain()))
