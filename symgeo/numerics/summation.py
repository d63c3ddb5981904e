"""Sums of many series at once: term by term around each peak, and by Gregory's formula across what remains."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise

import mpmath

from symgeo.numerics.charts import fixed
from symgeo.numerics.compiled import Number
from symgeo.numerics.landmarks import NO_VALUE, Peak
from symgeo.numerics.quadrature import GUARD_BITS, Estimate, Integrand, Tally, Unsettled, integrate, size_of, total

# A sum this short is added up whole. A series has died away after DEAD_RUN negligible terms in a row.
SHORT, DEAD_RUN = 150, 6
LONGEST_WALK = 20_000


def add_up(summand: Integrand, first: Number, last: Number) -> Estimate:
    series = _Series(summand, first, last, mpmath.mp.prec)
    return total([series.term(k) for k in range(int(first), int(last) + 1)])


def summate(
    summand: Integrand, first: Number, last: Number, kinks: Sequence[Number], peaks: Sequence[Peak], goal: int
) -> Estimate:
    """The sum over the integers from `first` to `last`, either of which may be infinite, right to `goal` bits."""
    places = [*(peak.place for peak in peaks), *kinks, first, last]
    seeds = [int(min(max(mpmath.nint(place), first), last)) for place in places if not mpmath.isinf(place)] or [0]
    # Differences of high order, in Gregory's formula, lose a bit for each order.
    with mpmath.workprec(max(mpmath.mp.prec, 3 * goal // 2 + GUARD_BITS + max(seeds, key=abs).bit_length())):
        series = _Series(summand, first, last, goal)
        reach = 4 * goal
        while reach <= LONGEST_WALK:
            if estimate := series.attempt(list(dict.fromkeys(seeds)), reach, peaks):
                return estimate
            reach *= 6
    raise Unsettled("diverges, or its terms are too irregular to add up")


class _Series:
    def __init__(self, summand: Integrand, first: Number, last: Number, goal: int) -> None:
        self.summand, self.first, self.last = summand, first, last
        self.tally = Tally(goal)
        self.terms: dict[int, Estimate] = {}

    def term(self, k: int) -> Estimate:
        if k not in self.terms:
            try:
                self.terms[k] = self.summand(mpmath.mpf(k))
            except NO_VALUE:
                raise Unsettled(f"has a term with no finite value at {k}") from None
            self.tally.record(self.terms[k].sizes)
        return self.terms[k]

    def attempt(self, seeds: list[int], reach: int, peaks: Sequence[Peak]) -> Estimate | None:
        """Walk up to `reach` terms each way from each seed, and bridge the gaps unless the terms have died out."""
        for seed in seeds:
            self.term(seed)
        visited = {k for seed in seeds for direction in (-1, 1) for k in self._walk(seed, direction, reach, seeds)}
        estimates = [self.terms[k] for k in visited]
        for before, after in pairwise([self.first - 1, *sorted(visited), self.last + 1]):
            shores = [int(k) for k in (before, after) if k in visited]
            if after - before == 1 or all(map(self._is_dead, shores)):
                continue
            if after - before <= reach:
                estimates += map(self.term, range(int(before) + 1, int(after)))
            elif bridge := self._bridge(before + 1, after - 1, peaks):
                estimates.append(bridge)
            else:
                return None
        return total(estimates)

    def _walk(self, seed: int, direction: int, reach: int, seeds: list[int]) -> list[int]:
        # Terms that are negligible but growing matter unless they grow toward a peak that is walked anyway.
        sheltered = any((other - seed) * direction > 0 and not self._is_dead(other) for other in seeds)
        walked, dead = [seed], 0
        for k in range(seed + direction, seed + direction * reach, direction):
            if dead >= DEAD_RUN or not self.first <= k <= self.last:
                break
            level, before = (self.tally.relative(self.term(j).sizes) for j in (k, walked[-min(len(walked), DEAD_RUN)]))
            dead = dead + 1 if self._is_dead(k) and (sheltered or level <= before) else 0
            walked.append(k)
        return walked

    def _is_dead(self, k: int) -> bool:
        # A tail that falls like a power holds about k times its first term.
        return self.tally.ignores(self.term(k).sizes, margin=6 + k.bit_length())

    def _bridge(self, start: Number, end: Number, peaks: Sequence[Peak]) -> Estimate | None:
        """Σ f = ∫ f + a correction at each finite end, for terms that are smooth on the scale of one step."""
        corrections = [self._correction(int(k), inward) for k, inward in ((start, 1), (end, -1)) if not mpmath.isinf(k)]
        if not all(corrections):
            return None
        ends = [mpmath.mpf(start), mpmath.mpf(end)]
        scales = [Peak(k, max(abs(k), 1)) for k in ends if not mpmath.isinf(k)]
        integral = integrate(self.summand, list(map(fixed, ends)), [*peaks, *scales], self.tally.goal)
        return total([integral, *filter(None, corrections)])

    def _correction(self, k: int, inward: int) -> Estimate | None:
        """Σ G_n Δⁿ⁻¹f(k), with the Gregory coefficients G_n, if it settles."""
        diagonal: list[list[Number]] = []
        pieces = []
        for order in range(self.tally.goal // 2 + 8):
            row = [self.term(k + inward * order).values]
            for earlier in diagonal:
                row.append([new - old for new, old in zip(row[-1], earlier)])
            diagonal = row
            coefficient = _gregory(order + 1)
            values = [difference * coefficient.numerator / coefficient.denominator for difference in row[-1]]
            pieces.append(Estimate(values, list(map(size_of, values))))
            if order > 2 and all(self.tally.ignores(piece.sizes) for piece in pieces[-2:]):
                return total(pieces)
        return None


@cache
def _gregory(n: int) -> Fraction:
    """The coefficient of zⁿ in z/log(1 + z)."""
    return (
        -sum(_gregory(n - k) * Fraction((-1) ** k, k + 1) for k in range(1, n + 1)) * Fraction(1) if n else Fraction(1)
    )
