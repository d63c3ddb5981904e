"""Numbers that carry their own error, and a formula in them at rising precision."""

import decimal
from decimal import Decimal
from functools import lru_cache
from typing import Any

import numpy as np


def _digits(count: int, strict: bool = True) -> Any:
    """A context of its own, so that the caller's settings of `decimal` neither matter nor change."""
    traps: list[Any] = [decimal.InvalidOperation, decimal.DivisionByZero, decimal.Overflow] if strict else []
    limits = {"Emin": decimal.MIN_EMIN, "Emax": decimal.MAX_EMAX, "clamp": 0}
    return decimal.localcontext(decimal.Context(count, decimal.ROUND_HALF_EVEN, flags=[], traps=traps, **limits))


def _precision() -> int:
    return decimal.getcontext().prec


def _last_digit() -> Decimal:
    return Decimal((0, (1,), 1 - _precision()))


class _Ball:
    """A value within a radius. Two precisions can agree on a sum that has absorbed a term; a radius remembers it."""

    def __init__(self, value: Any, radius: Any = 0) -> None:
        self.value, self.radius = Decimal(value), Decimal(radius)

    @staticmethod
    def rounded(operation: Any, a: Decimal, b: Decimal, radius: Decimal) -> "_Ball":
        flags = decimal.getcontext().flags
        flags[decimal.Inexact] = False
        value = operation(a, b)
        if not flags[decimal.Inexact]:
            return _Ball(value, 0 if value.is_infinite() else radius)
        return _Ball(value, radius + abs(value) * _last_digit() + Decimal((0, (1,), decimal.MIN_EMIN)))

    def __neg__(self) -> "_Ball":
        return _Ball(self.value.copy_negate(), self.radius)

    def __add__(self, other: "_Ball") -> "_Ball":
        return self.rounded(Decimal.__add__, self.value, other.value, self.radius + other.radius)

    def __sub__(self, other: "_Ball") -> "_Ball":
        return self + -other

    def __mul__(self, other: "_Ball") -> "_Ball":
        if any(a.value.is_infinite() and not abs(b.value) > b.radius for a, b in ((self, other), (other, self))):
            return _Ball("NaN") if self.radius or other.radius else _singular()
        radius = abs(self.value) * other.radius + self.radius * (abs(other.value) + other.radius)
        return self.rounded(Decimal.__mul__, self.value, other.value, radius)

    def __truediv__(self, other: "_Ball") -> "_Ball":
        if not abs(other.value) > 2 * other.radius:
            return _Ball("NaN") if other.value or other.radius else _singular()
        radius = (self.radius + abs(self.value / other.value) * other.radius) / (abs(other.value) - other.radius)
        return self.rounded(Decimal.__truediv__, self.value, other.value, radius)

    def __pow__(self, count: int) -> "_Ball":
        if count == 1:
            return self
        half = self ** (count // 2)
        return half * half * self if count % 2 else half * half


def _singular() -> _Ball:
    """No value, and more digits would find none."""
    decimal.getcontext().flags[decimal.DivisionByZero] = True
    return _Ball("NaN")


def _total(*terms: _Ball) -> _Ball:
    """The exact terms come first, so that they cancel before they can absorb the others."""
    first, *others = sorted(terms, key=lambda term: bool(term.radius))
    return sum(others, first)


@lru_cache(maxsize=4096)
def _enclosure(function: Any, digits: int, centre: tuple, radii: tuple) -> tuple[Decimal, Decimal]:
    """The radius is the change of the value with fewer digits, and with each argument at the edge of its ball."""
    with _digits(digits + 16) as context:
        value = Decimal(function(*centre))
        is_exact = not context.flags[decimal.Inexact]
        rows = [
            (*centre[:place], x + side * radius, *centre[place + 1 :])
            for place, (x, radius) in enumerate(zip(centre, radii))
            for side in ((1, -1) if is_exact or radius * 10**8 > abs(x) else (1,))
            if radius
        ]
    with _digits(digits + 8):
        change = sum(abs(function(*row) - value) for row in rows or [centre] * (not is_exact))
    rounding = Decimal(0) if is_exact else abs(value) * _last_digit() + Decimal((0, (1,), decimal.MIN_EMIN))
    return value, 2 * change + rounding


def _apply(function: Any, *balls: _Ball) -> _Ball:
    if any(b.value.is_nan() or not (b.radius * 1000 < 1 or b.radius * 10**8 < abs(b.value)) for b in balls):
        return _Ball("NaN")
    centre, radii = tuple(ball.value for ball in balls), tuple(ball.radius for ball in balls)
    try:
        return _Ball(*_enclosure(function, _precision(), centre, radii))
    except (ArithmeticError, ValueError):
        return _Ball("NaN") if any(radii) else _singular()


def _root(ball: _Ball) -> _Ball:
    """A root of what cancels may be known to underflow long before its own digits are."""
    if ball.radius and abs(ball.value) <= ball.radius * 1000:
        return _Ball(0, (abs(ball.value) + ball.radius).sqrt())
    if ball.value <= 0:
        return _Ball("NaN") if ball.value else ball
    return ball.rounded(lambda x, _: x.sqrt(), ball.value, ball.value, ball.radius / ball.value.sqrt())


def _first_case(*values_and_tests: _Ball) -> _Ball:
    """A test is positive where it holds."""
    for value, test in zip(values_and_tests[::2], values_and_tests[1::2]):
        if test.radius or test.value:
            return value if test.value > test.radius else _Ball("NaN")
    return _Ball("NaN")


def _is_settled(entries: dict, unit: float) -> bool:
    """Whether each entry has 11 digits in the promised units, or is surely beyond the range of doubles."""
    for index, ball in entries.items():
        size = max(abs(ball.value), Decimal(unit), Decimal("1e-314"))
        if len(index) == 2 and index[0] != index[1]:
            first, second = (entries.get((i, i), _Ball(0)).value for i in index)
            size = max(size, abs(first * second).sqrt())
        is_sure = ball.radius * 10**11 <= size or abs(ball.value) - ball.radius > Decimal("1e309")
        if ball.value.is_nan() or not (ball.radius.is_finite() and is_sure):
            return False
    return True


def _settled(formula: Any, point: list, unit: float) -> Any:
    """The entries; or None at a singularity of the formula."""
    for digits in (30, 60, 130, 380, 900):
        with _digits(digits, strict=False) as context:
            entries = formula(*map(_Ball, point))
            is_singular = context.flags[decimal.DivisionByZero]
            if _is_settled(entries, unit):
                return {index: ball.value if abs(ball.value) > ball.radius else 0 for index, ball in entries.items()}
        if is_singular:
            return None
    raise RuntimeError("too many digits cancel")


def _limit(formula: Any, point: list, moving: Any, unit: float) -> Any:
    """The value that the formula approaches from both sides as the `moving` arguments vary, or None."""
    before: dict = {}
    for step in (Decimal("1e-18"), Decimal("1e-50")):
        sides = []
        for side in (step, -2 * step):
            moved = [x + side * (abs(x) or 1) * (1 + i * i) if i in moving else x for i, x in enumerate(point)]
            if (entries := _settled(formula, moved, unit)) is None:
                return None
            sides.append(entries)
        gaps = {index: abs(value - sides[1][index]) for index, value in sides[0].items()}
        vanishing = {index for index in before if (abs(sides[0][index]) + gaps[index]) * 10**28 < before[index]}
        balls = {i: _Ball(0) if i in vanishing else _Ball(value, gaps[i]) for i, value in sides[0].items()}
        if _is_settled(balls, unit):
            return {index: ball.value for index, ball in balls.items()}
        before = gaps
    return None


def _at_point(formula: Any, row: Any, unit: float) -> dict:
    """The entries at one point, with a removable singularity taken as its limit. Empty if they cannot be had."""
    with _digits(200, strict=False):
        point = [Decimal(float(x)) for x in row]
        try:
            entries = _settled(formula, point, unit)
            for moving in [*([place] for place in reversed(range(len(point)))), range(len(point))]:
                entries = entries or _limit(formula, point, moving, unit)
        except RuntimeError:
            return {}
    return entries or {}


def _in_decimals(formula: Any, *arguments: Any) -> Any:
    """The second attempt of `_checked`: a row of tensors, one for each point that is `lost`."""

    def attempt(shape: tuple[int, ...], lost: np.ndarray, unit: float) -> np.ndarray:
        points = np.array([np.broadcast_to(x, lost.shape)[lost] for x in arguments]).reshape(-1, lost.sum()).T
        rows, places = np.unique(points, axis=0, return_inverse=True)
        tensors = np.zeros((len(rows), *shape))
        for number, row in enumerate(rows):
            entries = _at_point(formula, row, unit) if np.isfinite(row).all() else {}
            for index, value in (entries or {(): np.nan}).items():
                tensors[(number, *index)] = float(value)
        return tensors[places.ravel()]

    return attempt
