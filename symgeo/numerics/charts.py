"""Maps from the whole line onto an interval, so that every decade of distance from an end gets equal room."""

from collections.abc import Callable
from dataclasses import dataclass

import mpmath

from symgeo.numerics.compiled import Number

# A place is asked for again at each precision: a node 1e-400 from an end needs that end to 400 digits.
Place = Callable[[], Number]


def per_precision(compute: Callable[[], Number]) -> Callable[[], Number]:
    """`compute`, remembered for each working precision."""
    known: dict[int, Number] = {}

    def recall() -> Number:
        if mpmath.mp.prec not in known:
            known[mpmath.mp.prec] = compute()
        return known[mpmath.mp.prec]

    return recall


def fixed(x: Number) -> Place:
    return lambda: x


@dataclass(frozen=True)
class Chart:
    """x(u): logistic between finite ends, exponential on a half-line, centre + scale·sinh u on the whole line."""

    lower: Place
    upper: Place
    centre: Number = 0
    scale: Number = 1

    def at(self, u: Number) -> tuple[Number, Number]:
        """x and dx/du."""
        lower, upper = self.lower(), self.upper()
        growth = mpmath.exp(u)
        if mpmath.isinf(lower) and mpmath.isinf(upper):
            return self.centre + self.scale * (growth - 1 / growth) / 2, self.scale * (growth + 1 / growth) / 2
        if mpmath.isinf(upper):
            return lower + growth, growth
        if mpmath.isinf(lower):
            return upper - 1 / growth, 1 / growth
        to_upper = (upper - lower) / (1 + growth)
        return lower + to_upper * growth if u < 0 else upper - to_upper, to_upper * growth / (1 + growth)

    def coordinate(self, x: Number) -> float:
        """u(x), for x strictly inside."""
        lower, upper = self.lower(), self.upper()
        if mpmath.isinf(lower) and mpmath.isinf(upper):
            return float(mpmath.asinh((x - self.centre) / self.scale))
        behind, ahead = (1 if mpmath.isinf(gap) else gap for gap in (x - lower, upper - x))
        return float(mpmath.log(behind / ahead))

    def bits_lost(self, u: float) -> int:
        """The leading bits of x(u) that only repeat those of the end, or the centre, next to it."""
        lower, upper = self.lower(), self.upper()
        finite = [end for end in ((lower, upper) if u < 0 else (upper, lower)) if not mpmath.isinf(end)]
        anchor = finite[0] if finite else self.centre
        if not anchor:
            return 0
        if len(finite) == 2:
            log_distance = mpmath.mag(upper - lower) - 1.45 * abs(u)
        elif finite:
            log_distance = 1.45 * (u if mpmath.isinf(upper) else -u)
        else:
            log_distance = mpmath.mag(self.scale)
        return max(0, int(mpmath.mag(anchor) - log_distance))
