"""A cheap search of a density's support for its lowest value."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import mpmath
import sympy as sp

from symgeo.models.space import Domain, Point
from symgeo.numerics import landmarks
from symgeo.numerics.charts import Chart, fixed, per_precision
from symgeo.numerics.compiled import Number, compile_mpmath

SCAN_BITS = 128
# Chart coordinates for each variable; the more variables there are, the fewer each gets.
COORDINATES = {
    1: sorted({*landmarks.GRID[3:-3], *(k / 3 + 0.05 for k in range(-8, 9))}),
    2: [-11.3, -3.1, -1.2, -0.3, 0.4, 1.3, 2.9, 10.9],
    3: [-5.3, -0.7, 0.8, 4.9],
}
FEWEST, MOST_PLACES = [-2.1, 1.9], 128


def lowest_value(
    formula: sp.Expr, variables: Mapping[sp.Symbol, Domain], point: Point
) -> tuple[Number, dict[sp.Symbol, Number]]:
    """The least value met on a scan of the support, ends and tails included, and where it was met.

    A complex value counts as minus its modulus. A place with no value is passed over.
    """
    function, bounds = _compiled(formula, tuple(variables.items()), tuple(point))
    coordinates = COORDINATES.get(len(variables), FEWEST)
    at = per_precision(compile_mpmath(point.values(), []))

    def value_at(place: Sequence[Number]) -> Number:
        try:
            value = function(*at(), *place)[0]
        except landmarks.NO_VALUE:
            return mpmath.inf
        if mpmath.isnan(value):
            return mpmath.inf
        return -abs(value) if abs(mpmath.im(value)) > abs(value) * 2**-40 else mpmath.re(value)

    def places(outer: tuple[Number, ...]) -> Iterator[tuple[Number, ...]]:
        if len(outer) == len(variables):
            yield outer
            return
        domain, ends = bounds[len(outer)]
        many = len(coordinates) ** len(outer) < MOST_PLACES
        lower, upper = ends(*at(), *outer)
        for x in _along(lower, upper, domain.integer, coordinates if many else [0.1]):
            yield from places((*outer, x))

    with mpmath.workprec(SCAN_BITS):
        samples = sorted((value_at(place), place) for place in places(()))
    # Rounding can make a difference of nearly equal terms negative, so a negative value has to stand at more bits.
    with mpmath.workprec(4 * SCAN_BITS):
        for value, place in samples:
            if value >= 0 or mpmath.almosteq(value, value_at(place), 1e-3, 0):
                return value, dict(zip(variables, place))
    return mpmath.inf, {}


@lru_cache(maxsize=8)
def _compiled(
    formula: sp.Expr, variables: tuple[tuple[sp.Symbol, Domain], ...], symbols: tuple[sp.Symbol, ...]
) -> tuple:
    names = [variable for variable, _ in variables]
    bounds = [(d, compile_mpmath([d.lower, d.upper], [*symbols, *names[:i]])) for i, (_, d) in enumerate(variables)]
    return compile_mpmath([formula], [*symbols, *names]), bounds


def _along(lower: Number, upper: Number, integer: bool, coordinates: Sequence[float]) -> list[Number]:
    if mpmath.im(lower) or mpmath.im(upper) or lower > upper:
        return []
    chart = Chart(fixed(lower), fixed(upper))
    places = [chart.at(u)[0] for u in coordinates]
    if not integer:
        return [x for x in places if lower < x < upper]
    steps = range(len(coordinates) // 3 + 1)
    near_ends = [end + sign * k for end, sign in ((lower, 1), (upper, -1)) if not mpmath.isinf(end) for k in steps]
    return sorted({k for k in map(mpmath.nint, [*places, *near_ends]) if lower <= k <= upper})
