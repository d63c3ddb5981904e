"""Double-exponential quadrature of many integrands at once, split at their kinks and narrow peaks."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import mpmath

from symgeo.numerics.charts import Chart, Place, fixed
from symgeo.numerics.compiled import Number
from symgeo.numerics.landmarks import NO_VALUE, Peak

GUARD_BITS = 20
# Nodes come within e^-DEEPEST of an end, which serves x^-0.995, and no node gets more bits than MOST_BITS.
DEEPEST, MOST_BITS = 30_000, 100_000
# An integrand that is still growing when it overflows, this far out, diverges.
OVERFLOW_DEPTH = 20
MOST_PIECES = 40


class Estimate(NamedTuple):
    """Values, each with its size: log₂ of what was added up to make it. The error is relative to the size."""

    values: list[Number]
    sizes: list[float]


Integrand = Callable[[Number], Estimate]


class Unsettled(Exception):
    """An integral or a sum has no value to be trusted. The message completes "the integral ..."."""


def size_of(value: Number) -> float:
    return mpmath.mag(value) if value else -math.inf


def measured(values: list[Number]) -> Estimate:
    if not all(map(mpmath.isfinite, values)):
        raise ZeroDivisionError
    return Estimate(values, list(map(size_of, values)))


def total(estimates: Sequence[Estimate]) -> Estimate:
    values, sizes = zip(*estimates)
    return Estimate(list(map(mpmath.fsum, zip(*values))), list(map(max, zip(*sizes))))


class Tally:
    """The largest term seen so far of each integrand, against which other terms and errors are judged."""

    def __init__(self, goal: int) -> None:
        self.goal = goal
        self.sizes: list[float] = []

    def record(self, sizes: list[float]) -> None:
        self.sizes = list(map(max, self.sizes, sizes)) if self.sizes else sizes

    def relative(self, sizes: Sequence[float]) -> float:
        """log₂ of the largest ratio of a size to that of its integrand."""
        ratios = (size - largest for size, largest in zip(sizes, self.sizes) if size > -math.inf)
        return max(ratios, default=-math.inf)

    def ignores(self, sizes: Sequence[float], margin: float = 4) -> bool:
        return self.relative(sizes) < -self.goal - margin


def integrate(integrand: Integrand, cuts: Sequence[Place], peaks: Sequence[Peak], goal: int) -> Estimate:
    """The integral from the first cut to the last, right to `goal` bits of its size. It is smooth between cuts."""
    tally = Tally(goal)
    charts = [chart for lower, upper in pairwise(cuts) for chart in _charts(lower, upper, peaks)]
    pending = [_Piece(integrand, chart, peaks, tally) for chart in charts]
    finished = []
    for _ in range(MOST_PIECES + len(charts)):
        piece = pending.pop()
        if piece.converges():
            finished.append(piece.value)
        else:
            pending += [_Piece(integrand, half, peaks, tally) for half in piece.halves()]
        if not pending:
            return Estimate(list(map(mpmath.fsum, zip(*finished))), tally.sizes)
    raise Unsettled("does not settle: it oscillates or jumps too often")


def _charts(lower: Place, upper: Place, peaks: Sequence[Peak]) -> list[Chart]:
    """Charts that cover the interval, with an end or a centre near every peak."""
    ends = [end for end in (lower(), upper()) if not mpmath.isinf(end)]
    anchors: list[Peak] = []
    for peak in sorted(peaks, key=lambda peak: peak.width):
        if lower() < peak.place < upper() and peak.hidden_from([*ends, *(anchor.place for anchor in anchors)]):
            anchors.append(peak)
    if len(anchors) == 1 and not ends:
        return [Chart(lower, upper, anchors[0].place, anchors[0].width)]
    cuts = [lower, *map(fixed, sorted(anchor.place for anchor in anchors)), upper]
    return [Chart(start, end) for start, end in pairwise(cuts)]


class _Piece:
    """The trapezoidal rule in t, where the chart's u follows t across the peaks and grows exponentially beyond."""

    def __init__(self, integrand: Integrand, chart: Chart, peaks: Sequence[Peak], tally: Tally) -> None:
        self.integrand, self.chart, self.tally = integrand, chart, tally
        self.bits = max(mpmath.mp.prec, tally.goal + GUARD_BITS)
        first, last = self._core(peaks)
        # A light tail has died before the exponential growth sets in, which would only narrow the strip of analyticity.
        self.knees = first - (4 if mpmath.isinf(chart.lower()) else 1), last + (4 if mpmath.isinf(chart.upper()) else 1)
        self.terms: dict[float, Estimate] = {}
        self.extra_bits: dict[int, int] = {}
        for t in range(first, last + 1):
            self._calibrate(t)
        self.span = self._walk(first, -1), self._walk(last, 1)
        self.step = 1.0
        self.value = total(list(self.terms.values())).values

    def converges(self) -> bool:
        """Halve the step until the value settles, or until splitting the piece is the better hope."""
        changes = [self._refine(), self._refine()]
        while True:
            before, change = changes[-2:]
            # The digits double at each halving; only as many more as the last halving gained are counted on.
            expected = change + max(change - before, change / 2) if change < min(before, -12) else change
            if expected < -self.tally.goal:
                return True
            if self.step * max(self.tally.goal, 64) <= 1:
                return False
            changes.append(self._refine())

    def halves(self) -> list[Chart]:
        """The piece cut where its terms are roughest."""
        nodes = sorted(t for t in self.terms if self.span[0] <= t <= self.span[1])
        inner = nodes[len(nodes) // 8 : -len(nodes) // 8]

        def roughness(t: float) -> float:
            rows = [self.terms[near].values for k in range(-2, 3) if (near := t + k * self.step) in self.terms]
            fourth = (mpmath.fdot((1, -4, 6, -4, 1), column) for column in zip(*rows))
            return self.tally.relative(list(map(size_of, fourth)))

        u = self._stretch(max(inner, key=roughness))[0]
        with mpmath.workprec(self.bits + self.chart.bits_lost(float(u))):
            cut = fixed(self.chart.at(u)[0])
        return [Chart(self.chart.lower, cut), Chart(cut, self.chart.upper)]

    def _core(self, peaks: Sequence[Peak]) -> tuple[int, int]:
        lower, upper = self.chart.lower(), self.chart.upper()
        flanks = ((peak.place + side * peak.width, peak.width / 4) for peak in peaks for side in (-1, 1))
        reached = [self.chart.coordinate(x) for x, margin in flanks if lower + margin < x < upper - margin]
        if not reached or mpmath.isinf(lower) == mpmath.isinf(upper):
            reached.append(0)
        return round(min(reached)), round(max(reached))

    def _walk(self, t: int, direction: int) -> float:
        """Step outward until the terms have died away."""
        while True:
            t += direction
            if self._depth(t) > DEEPEST:
                last, before = (self._mass_per_decade(t - k * direction) for k in (1, 2))
                raise Unsettled("diverges" if last >= before - 2 else "diverges, or converges too slowly to compute")
            try:
                self._calibrate(t)
            except Unsettled:
                if self.tally.relative(self.terms[t - direction].sizes) == 0 and self._depth(t) > OVERFLOW_DEPTH:
                    raise Unsettled("diverges") from None
                raise
            sizes, inner = self.terms[t].sizes, self.terms[t - direction].sizes
            if self.tally.ignores(sizes) and self.tally.relative(sizes) <= self.tally.relative(inner):
                return t

    def _mass_per_decade(self, t: int) -> float:
        return self.tally.relative(self.terms[t].sizes) - math.log2(self._stretch(t)[1])

    def _calibrate(self, t: int) -> None:
        """Add the term at t, and learn how many more bits the formula needs there, as 1 − exp(−x) does near 0."""
        extra, rough = 0, self._term_if_any(t, 0)
        first = rough
        while extra < min(8 * (self.bits + self._depth(t)), MOST_BITS):
            more = 2 * extra + self.bits + int(min(2 * self._depth(t), 8 * self.bits))
            fine = self._term_if_any(t, more)
            if rough and fine and self._agree(rough, fine, first if extra else None):
                self.terms[t], self.extra_bits[t] = fine, extra
                return
            extra, rough = more, fine
        place = self.chart.at(self._stretch(t)[0])[0]
        raise Unsettled(f"has an integrand with no finite value near {mpmath.nstr(place, 6)}")

    def _agree(self, rough: Estimate, fine: Estimate, first: Estimate | None) -> bool:
        goal, sizes = self.tally.goal, fine.sizes
        if first:
            # What shrinks with each gain in precision is a zero's rounding error, and takes that error's size.
            sizes = [a if c + goal < b < a - goal else c for a, b, c in zip(first.sizes, rough.sizes, sizes)]
        known = list(map(max, self.tally.sizes or sizes, sizes))
        if any(size_of(new - old) > size - goal + 2 for new, old, size in zip(fine.values, rough.values, known)):
            return False
        self.tally.record(sizes)
        return True

    def _refine(self) -> float:
        """Halve the step, and return log₂ of the relative change."""
        first, last = self.span
        self.step /= 2
        fresh = [first + k * self.step for k in range(1, round((last - first) / self.step), 2)]
        for t in fresh:
            extra = max(self.extra_bits[math.floor(t)], self.extra_bits[math.ceil(t)])
            term = self._term_if_any(t, extra) or self._term_if_any(t, 4 * (extra + self.bits))
            if term is None:
                raise Unsettled("has an integrand with no finite value inside its range")
            self.terms[t] = term
        added = total([self.terms[t] for t in fresh])
        self.tally.record(added.sizes)
        before, self.value = self.value, [old / 2 + new * self.step for old, new in zip(self.value, added.values)]
        if self.step <= 0.25:
            alive = [t for t, term in self.terms.items() if not self.tally.ignores(term.sizes)] or [first]
            self.span = max(first, min(alive) - self.step), min(last, max(alive) + self.step)
        return self.tally.relative([size_of(new - old) for new, old in zip(self.value, before)])

    def _stretch(self, t: float) -> tuple[Number, Number]:
        """u and du/dt."""
        down, up = mpmath.exp(self.knees[0] - t), mpmath.exp(t - self.knees[1])
        return t + up - down, 1 + up + down

    def _depth(self, t: float) -> float:
        return abs(self._rough_u(t))

    def _rough_u(self, t: float) -> float:
        return t + math.exp(t - self.knees[1]) - math.exp(self.knees[0] - t)

    def _term_if_any(self, t: float, extra: int) -> Estimate | None:
        bits = self.bits + extra + self.chart.bits_lost(self._rough_u(t))
        # Few distinct precisions, since constants are computed anew for each.
        grain = max(32, 1 << (bits.bit_length() - 3))
        with mpmath.workprec(-(-bits // grain) * grain):
            u, du = self._stretch(t)
            x, dx = self.chart.at(u)
            try:
                values, sizes = self.integrand(x)
            except NO_VALUE:
                return None
            weight = dx * du
            shift = size_of(weight)
            return Estimate([value * weight for value in values], [size + shift for size in sizes])
