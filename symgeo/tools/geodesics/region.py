"""Where a curve may run: the domain at given values of the constants, with its angles closed into circles."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import mpmath
import sympy as sp
from scipy.optimize import minimize_scalar
from sympy.functions.elementary.trigonometric import TrigonometricFunction

from symgeo.core.space import Point
from symgeo.families.model import Model
from symgeo.numerics.compiled import Number, compile_mpmath


def periods(model: Model) -> dict[sp.Symbol, sp.Expr]:
    """The coordinates that are angles: a turn leaves the declaration as it was."""
    declaration, found = model.declaration, {}
    for coordinate, domain in model.space.parameters.items():
        for turn in declaration.turns(coordinate, domain.upper - domain.lower):
            if all(is_periodic(formula, coordinate, turn) for formula in declaration.formulas):
                found[coordinate] = turn
                break
    return found


def is_periodic(formula: sp.Expr, coordinate: sp.Symbol, turn: sp.Expr) -> bool:
    return bool(_shifted(formula, coordinate, turn) == _shifted(formula, coordinate, 0))


def _shifted(formula: sp.Expr, coordinate: sp.Symbol, shift: sp.Expr | int) -> sp.Expr:
    moved = formula.xreplace({coordinate: coordinate + shift})
    return moved.xreplace({wave: wave.func(wave.args[0].expand()) for wave in moved.atoms(TrigonometricFunction)})


@dataclass(frozen=True)
class Region:
    model: Model
    constants: Point

    @classmethod
    def around(cls, model: Model, point: Point) -> "Region":
        return cls(model, {constant: point[constant] for constant in model.space.constants})

    @property
    def coordinates(self) -> tuple[sp.Symbol, ...]:
        return self.model.space.coordinates

    @cached_property
    def periods(self) -> Point:
        return {c: turn.xreplace(self.constants) for c, turn in periods(self.model).items()}

    def nearest(self, end: Point, start: Point) -> Point:
        """`end`, with each angle moved by whole turns to within half a turn of `start`."""
        turns = {c: round(float((end[c] - start[c]) / period)) for c, period in self.periods.items()}
        return end | {c: end[c] - count * self.periods[c] for c, count in turns.items()}

    def bounds(self, coordinate: sp.Symbol) -> tuple[sp.Expr, sp.Expr]:
        """The bounds that do not move with the other coordinates."""
        domain = self.model.space.parameters[coordinate].substituted(self.constants)
        lower, upper = (end.is_number and coordinate not in self.periods for end in (domain.lower, domain.upper))
        return domain.lower if lower else -sp.oo, domain.upper if upper else sp.oo

    def walls(self, conditions: Iterable[sp.Rel] = ()) -> "Walls":
        space = self.model.space
        bounds = [b for c, d in space.parameters.items() if c not in self.periods for b in d.inequalities(c)]
        return Walls(self, tuple(r for r in (*bounds, *space.assume, *conditions) if r.has(*self.coordinates)))


@dataclass(frozen=True)
class Walls:
    """The inequalities that bound a region."""

    region: Region
    relations: tuple[sp.Rel, ...]

    @cached_property
    def margins(self) -> list[sp.Expr]:
        """One formula for each relation, positive inside."""
        margins = [(r.lhs - r.rhs) ** 2 if isinstance(r, sp.Ne) else r.gts - r.lts for r in self.relations]
        return [margin.xreplace(self.region.constants) for margin in margins]

    @cached_property
    def _margins_at(self) -> Callable[..., list[Number]]:
        return compile_mpmath(self.margins, self.region.coordinates)

    def crossed_by(self, path: Callable[[float], Iterable[float]], begin: float, end: float) -> sp.Rel | None:
        """The first relation that fails on a short arc. A small hole is sought where a curved wall comes closest."""

        def margin(share: float, place: int) -> float:
            point = path(begin + share * (end - begin))
            return float(mpmath.re(self._margins_at(*map(mpmath.mpf, point))[place]))

        shares = [0, 0.25, 0.5, 0.75, 1]
        for place, relation in enumerate(self.relations):
            if not any(side.is_Symbol and other.is_number for side, other in permutations(relation.args)):
                closest = minimize_scalar(margin, bounds=(0, 1), args=(place,), options={"xatol": 1e-10})
                shares.append(closest.x)
        return self.broken_by(path(begin + share * (end - begin)) for share in sorted(shares))

    def broken_by(self, points: Iterable[Iterable[float]]) -> sp.Rel | None:
        """The first relation that fails along the points."""
        for point in points:
            for relation, margin in zip(self.relations, self._margins_at(*map(mpmath.mpf, point))):
                if mpmath.im(margin) or mpmath.re(margin) < 0:
                    return relation
        return None
