"""The components that recognition compares, read alike from a manifold of fixed size and from N copies."""

from collections.abc import Iterator

import sympy as sp

from symgeo.algebra import Element
from symgeo.algebra.linear import diagonalised
from symgeo.algebra.probe import POINTS_FOR_ZERO
from symgeo.algebra.signs import SWITCHES
from symgeo.geometry.copies.geometry import CopiesGeometry
from symgeo.geometry.geometry import Geometry
from symgeo.geometry.tensor import riemann_like, symmetric, symmetric_two_form

Pairs = Iterator[tuple[Element, Element]]


class FixedCurvature:
    def __init__(self, geometry: Geometry) -> None:
        self.geometry, self.structure, self.field = geometry, geometry.structure, geometry.field
        self.dimension, self.dually_flat = self.field(geometry.n), self.structure.dually_flat
        self.own: list[int] = []
        self.count = self.field.one

    def scalar(self) -> Element:
        return self.geometry.scalar_curvature

    def ricci_and_metric(self) -> Pairs:
        return ((self.geometry.ricci[i], self.geometry.metric[i]) for i, _ in symmetric(self.geometry.n, 2))

    def riemann_and_unit_sphere(self) -> Pairs:
        """R_lkij, and g_li g_kj − g_lj g_ki."""
        g = self.geometry.metric
        for (l, k, i, j), _ in riemann_like(self.geometry.n):
            yield self.geometry.lowered_riemann[l, k, i, j], g[l, i] * g[k, j] - g[l, j] * g[k, i]

    def odd_part(self) -> Iterator[Element]:
        """A, in R^(α) = R + α A + α² B."""
        return (self.geometry._linear_part[i] for i, _ in symmetric_two_form(self.geometry.n))

    def even_parts(self) -> Pairs:
        """R and B."""
        riemann, quadratic = self.geometry.lowered_riemann, self.geometry._quadratic_part
        return ((riemann[i], quadratic[i]) for i, _ in riemann_like(self.geometry.n))


class CopiesCurvature:
    def __init__(self, geometry: CopiesGeometry, alpha: sp.Symbol) -> None:
        self.geometry, self.structure, self.field = geometry, geometry.structure, geometry.field
        self.dimension, self.dually_flat = geometry.dimension, False
        self.own, self.count = geometry.own, self.field(geometry.count)
        self._alpha = alpha

    def scalar(self) -> Element:
        return self.geometry.scalar_curvature(self.field.zero)

    def ricci_and_metric(self) -> Pairs:
        return ((self.geometry.ricci(self.field.zero, *i), self.geometry.metric(*i)) for i in self.geometry.slots(2))

    def riemann_and_unit_sphere(self) -> Pairs:
        """R^l_kij, and δ^l_i g_kj − δ^l_j g_ki."""
        g = self.geometry.metric
        for l, k, i, j in self.geometry.slots(4):
            yield self.geometry.riemann(self.field.zero, l, k, i, j), g(k, j) * int(l == i) - g(k, i) * int(l == j)

    def odd_part(self) -> Iterator[Element]:
        return (linear for _, linear, _ in self._parts())

    def even_parts(self) -> Pairs:
        return ((constant, quadratic) for constant, _, quadratic in self._parts())

    def _parts(self) -> Iterator[tuple[Element, Element, Element]]:
        alpha = self.field(self._alpha)
        for index in self.geometry.slots(4):
            whole = self.geometry.riemann(alpha, *index)
            quadratic = whole.diff(self._alpha).diff(self._alpha) / 2
            linear = whole.diff(self._alpha) - 2 * alpha * quadratic
            yield whole - alpha * linear - alpha**2 * quadratic, linear, quadratic


Curvature = FixedCurvature | CopiesCurvature


def is_constant(value: Element) -> bool:
    """Whether the value is the same at every point. It may depend on the constants."""
    space = value.field.space
    if value.symbols.isdisjoint(space.constants) and not value.symbols.isdisjoint(space.coordinates):
        first, second = value.field.probe.values(value, 2)
        if first < second or first > second:
            return False
    # Only values can show that the slope of an abbreviation vanishes, and it would name every step once more.
    moving = (g for g in value.generators if not g.symbols.isdisjoint(space.coordinates))
    has_abbreviations = any(g in value.field.names.exact for g in moving)
    if has_abbreviations and not any(ball.is_finite() for ball in value.field.probe.values(value, POINTS_FOR_ZERO)):
        return False
    # A step has no slope on either side.
    steps = (g for g in value.generators if g.expr.has(*SWITCHES) and not g.symbols.isdisjoint(space.coordinates))
    return not any(steps) and all(value.diff(u).vanishes() for u in value.symbols if u not in space.constants)


def blocks(curvature: Curvature) -> list[list[int]]:
    """The finest groups of coordinates such that the metric is a sum of one metric on each group."""
    metric, coordinates = curvature.structure.metric, curvature.field.space.coordinates
    group = [{a} for a in range(len(coordinates))]
    for (i, j), entry in metric.components.items():
        moving = [a for a, coordinate in enumerate(coordinates) if coordinate in entry.symbols]
        joined = set().union(*(group[a] for a in (i, j, *moving)))
        for a in joined:
            group[a] = joined
    return [sorted(members) for a, members in enumerate(group) if a == min(members)]


def negative_directions(curvature: Curvature) -> int | None:
    """How many eigenvalues of the metric are negative, if that is the same throughout the space."""
    if curvature.structure.cubic:
        return 0
    metric, span = curvature.structure.metric, range(len(curvature.field.space.coordinates))
    signs = [
        pivot.presumed_sign("the signature is the same everywhere")
        for pivot in diagonalised([[metric[i, j] for j in span] for i in span])
    ]
    return signs.count(-1) if all(signs) else None
