"""Each factor that may make a pole is proved to have no zero, or is followed to its zeros, or is left undecided."""

from dataclasses import dataclass
from itertools import islice

import sympy as sp
from sympy.core.function import AppliedUndef

from symgeo.core.formula import Formula
from symgeo.core.space import Space
from symgeo.geometry.singular.approach import Approach
from symgeo.geometry.singular.factors import Factor, never_vanishes, pole_factors
from symgeo.numerics.zeros import zeros_of

LONGEST_FACTOR, MOST_ZEROS = 400, 24


@dataclass(frozen=True)
class SingularLocus:
    """The scalar diverges where one of `singular` is zero. Those that are also in `partly` have further zeros, at
    which it stays finite. For the `other` factors it was not decided whether they make a pole in the domain.
    """

    singular: tuple[sp.Expr, ...]
    other: tuple[sp.Expr, ...]
    partly: tuple[sp.Expr, ...] = ()

    @property
    def equations(self) -> tuple[sp.Eq, ...]:
        sides = (factor.as_coeff_Add() for factor in self.singular)
        return tuple(sp.Eq(rest, -constant, evaluate=False) for constant, rest in sides)


def zero_sets(scalar: Formula, space: Space) -> SingularLocus:
    """A factor that is too long to search, or holds an integral, keeps the names that `scalar.where` defines."""
    space = space.extended({}, scalar.conditions)
    approach, singular, other, partly = Approach(scalar, space), [], [], []
    for factor in _candidates(scalar, space):
        if not _is_cheap(factor.searched, space):
            other.append(factor.shown)
        elif not never_vanishes(factor.shown, space):
            verdicts = _verdicts(factor, approach, space)
            if True in verdicts:
                singular.append(factor.shown)
                partly += [factor.shown] * (False in verdicts)
            elif verdicts != {False} or factor.varies:
                other.append(factor.shown)
    return SingularLocus(tuple(singular), tuple(other), tuple(partly))


def _candidates(scalar: Formula, space: Space) -> list[Factor]:
    """Each once, and with the definitions written in where it is then cheap."""
    bodies = sp.Tuple(*scalar.components.values(), *(body for _, body in scalar.where))
    found: dict[sp.Expr, Factor] = {}
    for factor in pole_factors(bodies):
        shown, searched = (Formula((), {(): e}, scalar.where).to_sympy() for e in (factor.shown, factor.searched))
        written = Factor(shown, searched, factor.varies) if _is_cheap(searched, space) else factor
        if not written.shown.is_number and (written.shown not in found or written.varies):
            found[written.shown] = written
    return list(found.values())


def _is_cheap(factor: sp.Expr, space: Space) -> bool:
    costly = (sp.Integral, sp.Sum, sp.elliptic_pi, AppliedUndef)
    small = sum(1 for _ in islice(sp.preorder_traversal(factor), LONGEST_FACTOR)) < LONGEST_FACTOR
    return small and factor.free_symbols <= space.domains.keys() and not factor.has(*costly)


def _verdicts(factor: Factor, approach: Approach, space: Space) -> set[bool | None]:
    """Whether the scalar diverges, at each zero that is found."""
    verdicts: set[bool | None] = set()
    symbols, poles = factor.searched.free_symbols, set()
    for zero in islice(zeros_of(factor.searched, space), MOST_ZEROS):
        if (place := tuple(zero.point[symbol] for symbol in symbols)) in poles:
            continue
        verdict = approach.diverges(zero)
        # Near an isolated zero it may be bounded along every ray, and still diverge along a curve.
        verdicts.add(None if verdict is False and len(symbols) > 1 and not zero.crosses else verdict)
        if verdict:
            poles.add(place)
            if len(symbols) > 1:
                break
    return verdicts
