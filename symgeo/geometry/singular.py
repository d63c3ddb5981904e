"""Where a scalar diverges: on factors of its own denominator, or of those in its definitions.

A factor is followed to a zero between two sample points, and the scalar is evaluated on the way there. That tells a
pole from a factor that cancels in the limit. A zero at which the factor keeps its sign is not found this way.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import mpmath
import sympy as sp

from symgeo.core.errors import MathError
from symgeo.core.formula import Formula
from symgeo.core.space import Point, Space
from symgeo.numerics.compiled import compile_mpmath
from symgeo.numerics.evaluation import holds
from symgeo.numerics.landmarks import NO_VALUE
from symgeo.numerics.points import sample_points
from symgeo.numerics.precision import Program, Undefined

SAMPLES, HALVINGS = 24, 44
# Between these distances from the zero, a scalar that diverges even as a logarithm grows by more than `GROWTH`.
DISTANCES, GROWTH = (sp.Rational(1, 10**5), sp.Rational(1, 10**10)), 1.4
LONGEST_FACTOR = 400


@dataclass(frozen=True)
class SingularLocus:
    """The scalar diverges where one of `singular` is zero. `other` lists the further factors of its denominator:
    they were not seen to change sign in the domain, though they may vanish on its edge.
    """

    singular: tuple[sp.Expr, ...]
    other: tuple[sp.Expr, ...]

    @property
    def equations(self) -> tuple[sp.Eq, ...]:
        sides = (factor.as_coeff_Add() for factor in self.singular)
        return tuple(sp.Eq(rest, -constant, evaluate=False) for constant, rest in sides)


def zero_sets(scalar: Formula, space: Space) -> SingularLocus:
    space, value = space.extended({}, scalar.conditions), scalar.components.get((), sp.S.Zero)
    own = list(dict.fromkeys(_pole_factors(value)))
    inner = [factor for _, body in scalar.where for factor in _pole_factors(body)]
    singular, other = [], []
    for factor in dict.fromkeys([*own, *inner]):
        written = Formula((), {(): factor}, scalar.where).to_sympy()
        zero = _zero(written, space) if _is_cheap(written, space) else None
        if zero is None:
            other += [factor] if factor in own else []
        elif _diverges(scalar, *zero):
            singular.append(written)
    return SingularLocus(tuple(dict.fromkeys(singular)), tuple(other))


def _pole_factors(expr: sp.Expr) -> Iterator[sp.Expr]:
    walk = sp.preorder_traversal(expr)
    for node in walk:
        if isinstance(node, sp.Integral | sp.Sum):
            walk.skip()
        elif node.is_Pow and node.exp.is_negative:
            yield from _factors(node.base)
        elif isinstance(node, sp.tan | sp.cot):
            yield (sp.cos if isinstance(node, sp.tan) else sp.sin)(node.args[0])


def _factors(expr: sp.Expr) -> Iterator[sp.Expr]:
    for part in sp.Mul.make_args(expr):
        base = part.as_base_exp()[0]
        if base.free_symbols:
            yield -base if base.is_Add and (base.as_coeff_Add()[1]).could_extract_minus_sign() else base


def _is_cheap(factor: sp.Expr, space: Space) -> bool:
    costly = (sp.Integral, sp.Sum, sp.elliptic_pi, sp.core.function.AppliedUndef)
    small = sum(1 for _ in zip(sp.preorder_traversal(factor), range(LONGEST_FACTOR))) < LONGEST_FACTOR
    return small and factor.free_symbols <= space.domains.keys() and not factor.has(*costly)


def _zero(factor: sp.Expr, space: Space) -> tuple[Point, Point] | None:
    """A point at which the factor is all but zero, and one of the two between which it lies."""
    if space.is_positive(factor) and factor.is_Symbol:
        return None
    function = compile_mpmath([factor], list(space.domains))

    def is_above(point: Point) -> bool:
        with mpmath.workdps(30):
            return bool(function(*(mpmath.fdiv(value.p, value.q) for value in point.values()))[0] > 0)

    try:
        points = [*sample_points(space, SAMPLES // 2), *sample_points(space, SAMPLES // 2, wide=True)]
        whole = {symbol: value for symbol, value in points[0].items() if space.domains[symbol].integer}
        start, sign = points[0], is_above(points[0])
        end = next((point | whole for point in points if is_above(point | whole) != sign), None)
        if end is None:
            return None
        near = start
        for _ in range(HALVINGS):
            middle = {symbol: (near[symbol] + end[symbol]) / 2 for symbol in near}
            near, end = (middle, end) if is_above(middle) == sign else (near, middle)
    except NO_VALUE:
        return None
    return (near, start) if all(holds(rule, near) for rule in space.inequalities) else None


def _diverges(scalar: Formula, zero: Point, towards: Point) -> bool:
    program = Program([scalar.components[()]], dict(scalar.where), zero)
    points = [{s: zero[s] + distance * (towards[s] - zero[s]) for s in zero} for distance in DISTANCES]
    try:
        far, near = (abs(program.values(point, 1)[0]) for point in points)
    except (Undefined, MathError):
        return False
    return bool(near > GROWTH * far)
