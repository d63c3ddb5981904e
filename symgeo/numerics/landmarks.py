"""Where an integrand has its kinks and its mass, found from the parts of its formula before any rule is applied.

A rule that only samples the integrand cannot see a narrow peak beside a wide one. Each product inside the formula,
taken alone, has few peaks, and with mpmath's unbounded exponents it slopes toward them from any distance.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise

import mpmath
import sympy as sp
from mpmath.libmp import NoConvergence

from symgeo.core.functions import entry_of
from symgeo.numerics.charts import Chart, Place, per_precision
from symgeo.numerics.compiled import Number

Curve = Callable[[Number], Number]
# What mpmath raises at a pole, and what Python raises when a complex number is compared.
FAR = 2.0**40
NO_VALUE = (ZeroDivisionError, OverflowError, ValueError, TypeError, NoConvergence)
# Close steps about the middle and long ones far out, all off the round numbers at which formulas have poles.
_OUTWARD = (0.23, 0.71, 1.23, 1.9, 2.7, 3.7, 5.1, 7.3, 11.1, 17.3, 29.1, 53.3, 131.0, 499.0)
GRID = tuple(sorted([*_OUTWARD, *(-1.03 * u for u in _OUTWARD)]))
MILD_POWER = 4
MOST_STEPS = 150
GOLDEN_SECTION = 0.381966


@dataclass(frozen=True)
class Peak:
    place: Number
    width: Number

    def hidden_from(self, anchors: Iterable[Number]) -> bool:
        """Whether nodes that thin out with distance from the anchors could step over this peak."""
        return all(abs(self.place - anchor) > 5 * self.width for anchor in anchors)


def parts(expressions: Iterable[sp.Basic], x: sp.Symbol) -> list[sp.Basic]:
    """The distinct sub-expressions that hold x, each after its own parts."""
    holds: dict[sp.Basic, bool] = {x: True}

    def visit(node: sp.Basic) -> bool:
        if node not in holds:
            if isinstance(node, sp.Integral | sp.Sum):
                holds[node] = x in node.free_symbols
            else:
                holds[node] = sum(map(visit, node.args)) > 0
        return holds[node]

    for expression in expressions:
        visit(expression)
    return [node for node, held in holds.items() if held]


def switches(nodes: Iterable[sp.Basic]) -> list[sp.Expr]:
    """The expressions at whose zeros the formula changes branch."""
    found = []
    for node in nodes:
        if isinstance(node, sp.Abs | sp.sign | sp.Heaviside):
            found.append(node.args[0])
        elif isinstance(node, sp.Max | sp.Min | sp.KroneckerDelta | sp.Rel):
            found += [left - right for left, right in combinations(node.args, 2)]
    return list(dict.fromkeys(found))


def singular_bases(nodes: Iterable[sp.Basic]) -> list[sp.Expr]:
    """The expressions at whose zeros the formula has a pole or a branch point."""
    bases = [n.args[0] for n in nodes if isinstance(n, sp.log) or (n.is_Pow and not (n.exp.is_Integer and n.exp > 0))]
    return list(dict.fromkeys(bases))


def humps(nodes: Sequence[sp.Basic], integrands: Iterable[sp.Expr]) -> list[sp.Expr]:
    """Each product in the formula, less the factors that are too mild to move its mass."""
    steep = set(filter(_is_steep, nodes))
    products = [node.args for node in nodes if node.is_Mul]
    products += [(integrand,) for integrand in integrands]
    products += [(term,) for node in nodes if node.is_Add for term in node.args]
    products += [(node,) for node in nodes if isinstance(node, sp.exp) or (node.is_Pow and node.base.is_Add)]
    factors = dict.fromkeys(tuple(factor for factor in product if factor in steep) for product in products)
    return [sp.Mul(*product, evaluate=False) for product in factors if product]


def _is_steep(node: sp.Basic) -> bool:
    if node.is_Pow and node.exp.is_Integer and abs(node.exp) <= MILD_POWER:
        return _is_steep(node.base) or bool(node.exp < 0 and node.base.is_Add)
    if isinstance(node, sp.Piecewise) or ((entry := entry_of(node)) and entry.mild):
        return False
    return bool(node.is_Pow or (node.is_Function and isinstance(node, sp.Expr)))


def grid(chart: Chart, reach: float = math.inf) -> list[Number]:
    lower, upper = chart.lower(), chart.upper()
    return [x for x in (chart.at(u)[0] for u in GRID if abs(u) < reach) if lower < x < upper]


def zeros(curve: Curve, places: Sequence[Number], thorough: bool) -> list[Place]:
    """The changes of sign among ascending places. If `thorough`, a dip between them is searched for a pair more."""
    samples = [(x, y) for x in places if (y := _real(curve, x))]
    if thorough:
        for (a, before), (b, value), (c, after) in list(_triples(samples)):
            if before / value > 1 and after / value > 1:
                bottom = _climb(lambda x, value=value: -_real(curve, x) / value, a, b, c, 1e-12)[1]  # type: ignore[misc]
                samples.append((bottom, _real(curve, bottom) or value))
        samples.sort()
    brackets = [(a, b) for (a, before), (b, after) in pairwise(samples) if before * after < 0]
    return [per_precision(lambda a=a, b=b: _root(curve, a, b)) for a, b in brackets]  # type: ignore[misc]


def peaks(humps: Iterable[Curve], chart: Chart, reach: float = math.inf) -> list[Peak]:
    """The maxima of each hump's mass per unit of the chart's coordinate."""
    places = grid(chart, reach)
    return [peak for hump in humps for peak in _peaks(hump, chart, places)]


def _peaks(hump: Curve, chart: Chart, places: Sequence[Number]) -> list[Peak]:
    lower, upper = chart.lower(), chart.upper()
    ends = [end for end in (lower, upper) if not mpmath.isinf(end)]

    @cache
    def height(x: Number) -> Number:
        try:
            mass = abs(hump(x)) * (mpmath.fprod(abs(x - end) for end in ends) if ends else max(1, abs(x)))
        except NO_VALUE:
            return mpmath.ninf
        return mpmath.ln(mass) if mass > 0 else mpmath.ninf

    def is_real(peak: Peak) -> bool:
        """Far out, factors that cancel leave rounding noise, and a rising hump ends where its value overflows."""
        if abs(peak.place) < FAR:
            return True
        rough = height(peak.place)
        with mpmath.extraprec(2 * mpmath.mag(peak.place)):
            fine = height.__wrapped__(peak.place)
        flanks = (height(peak.place + side * 2 * peak.width) for side in (-1, 1))
        return bool(abs(rough) < FAR and abs(rough - fine) < 1 and all(map(mpmath.isfinite, flanks)))

    found = list(filter(is_real, _summits(height, places)))
    for peak in [peak for peak in found if peak.hidden_from(ends or [0])]:
        # A twin that is as narrow may share a cell of the grid with this peak.
        reach = min(abs(peak.place - end) for end in ends or [0])
        offsets = [reach / 2**k for k in range(min(int(mpmath.mag(reach / peak.width)), 40))]
        for side in (-1, 1):
            nearby = sorted(x for offset in offsets if lower < (x := peak.place + side * offset) < upper)
            found += _summits(height, nearby)
    return found


def _summits(height: Curve, places: Sequence[Number]) -> Iterator[Peak]:
    for (a, before), (b, value), (c, after) in _triples([(x, height(x)) for x in places]):
        if before < value >= after and value - min(before, after) > 1e-3:
            left, top, right = _climb(height, a, b, c, 0.15)
            yield Peak(top, right - left)


def _climb(height: Curve, a: Number, b: Number, c: Number, drop: float) -> tuple[Number, Number, Number]:
    """Close a bracket on a maximum, by parabolas and golden sections, until its ends are within `drop` of it."""
    left, top, right = height(a), height(b), height(c)
    for _ in range(MOST_STEPS):
        trials = [*_around_vertex(a, b, c, top - left, top - right, drop), None]
        for trial in trials:
            x = b + GOLDEN_SECTION * ((c if c - b > b - a else a) - b) if trial is None else trial
            if top - min(left, right) < drop or (trial is None and x == b):
                return a, b, c
            if not a < x < c or x == b:
                continue
            value = height(x)
            if value > top:
                a, left, c, right = (b, top, c, right) if x > b else (a, left, b, top)
                b, top = x, value
            elif x > b:
                c, right = x, value
            else:
                a, left = x, value
    return a, b, c


def _around_vertex(a: Number, b: Number, c: Number, rise: Number, fall: Number, drop: float) -> list[Number]:
    """The top of the parabola through three samples, and the places on either side where it is a little lower."""
    bend = (rise / (b - a) + fall / (c - b)) / (c - a)
    if not 0 < bend < mpmath.inf:
        return []
    vertex, reach = (a + b + rise / (b - a) / bend) / 2, mpmath.sqrt(0.7 * drop / bend)
    return [vertex, vertex - reach, vertex + reach]


def _root(curve: Curve, a: Number, b: Number) -> Number:
    """Ridders' method, to the last bit. mpmath's own stops at an absolute tolerance, which ignores the scale."""
    if a < 0 < b and not _real(curve, mpmath.mpf(0)):
        return mpmath.mpf(0)
    at_a, at_b, x = _real(curve, a), _real(curve, b), a
    for _ in range(MOST_STEPS):
        middle = (a + b) / 2
        at_middle = _real(curve, middle)
        if not at_middle or at_a * at_b >= 0:
            return middle
        x = middle + (middle - a) * mpmath.sign(at_a) * at_middle / mpmath.sqrt(at_middle**2 - at_a * at_b)
        at_x = _real(curve, x)
        if not at_x or middle in (a, b):
            break
        samples = sorted([(a, at_a), (middle, at_middle), (x, at_x), (b, at_b)])
        (a, at_a), (b, at_b) = next(pair for pair in pairwise(samples) if pair[0][1] * pair[1][1] < 0)
        if _brackets(curve, x, 8 * mpmath.eps * abs(x)):
            break
    return x


def _brackets(curve: Curve, x: Number, step: Number) -> bool:
    return bool(_real(curve, x - step) * _real(curve, x + step) <= 0)


def _real(curve: Curve, x: Number) -> Number:
    """The value at x, or zero where there is no real one."""
    try:
        value = curve(x)
    except NO_VALUE:
        return mpmath.mpf(0)
    return value if isinstance(value, mpmath.mpf) and mpmath.isfinite(value) else mpmath.mpf(0)


def _triples(samples: Sequence[tuple[Number, Number]]) -> Iterator[tuple[tuple[Number, Number], ...]]:
    return zip(samples, samples[1:], samples[2:])
