"""Hypergeometric functions, and the Bessel and incomplete beta functions among them."""

import math
from decimal import Decimal
from functools import cache
from itertools import accumulate
from typing import Any

from symgeo.numerics.decimals.arithmetic import _digits, _last_digit, _precision
from symgeo.numerics.decimals.elementary import (
    _big_pi,
    _big_power,
    _big_series,
    _is_pole,
    _over_half_line,
    _series_terms,
    _uncancelled,
)
from symgeo.numerics.decimals.gamma import _big_gamma, _over_gamma


def _connected(terms: Any, gap: Decimal) -> Decimal:
    """The sum of terms(shift). Their poles at a whole `gap` cancel, so a parameter is shifted off them."""
    if abs(gap - round(gap)) > _last_digit() * 1000 * (1 + abs(gap)):
        return _uncancelled(lambda: terms(0))
    shift = _last_digit() * Decimal("0.7")
    with _digits(2 * _precision()):
        total = _uncancelled(lambda: terms(shift))
    return +total


def _big_tricomi(a: Decimal, b: Decimal, x: Decimal) -> Decimal:
    """2F0(a, b; -1/x), which is x^a U(a, a - b + 1, x)."""
    if _series_terms([a, b], [], -1 / x):
        return _big_series([a, b], [], -1 / x)
    a, b = max(a, b), min(a, b)
    if a > 0 and max(x, x * a, x * -b) > 1000 and _precision() < 150:
        slope = x + b - a
        peak = ((slope * slope + 4 * a * x).sqrt() - slope) / 2
        width = min(1 / abs(peak + b * peak * x / (x + peak) ** 2).sqrt(), Decimal(1))
        area = _over_half_line(lambda t, log: (a * log - t - b * (1 + t / x).ln()).exp(), peak.ln(), width)
        return area / _big_gamma(a)

    def half(a: Decimal, b: Decimal) -> Decimal:
        return _big_gamma(b - a) * _over_gamma(b) * _big_power(x, a) * _big_series([a], [a - b + 1], x)

    return _connected(lambda shift: [half(a + shift, b), half(b, a + shift)], a - b)


def _big_kummer(a: Decimal, b: Decimal, z: Decimal) -> Decimal:
    """1F1(a; b; z), without its factor exp(z) for a positive z."""
    a, x = b - a if z < 0 else a, abs(z)
    if x > 3 * _precision() and not _is_pole(a) and (terms := _series_terms([b - a, 1 - a], [], 1 / x)):
        value = _big_gamma(b) * _over_gamma(a) * _big_power(x, a - b) * sum(terms)
        # The recessive solution, which this leaves out.
        if abs(_big_gamma(b) * _over_gamma(b - a)) * _big_power(x, -a) * (-x).exp() <= abs(value) * _last_digit():
            return value
    return (-x).exp() * _big_series([a], [b], x)


def _big_gauss(a: Decimal, b: Decimal, c: Decimal, z: Decimal, rest: Decimal) -> Decimal:
    """2F1(a, b; c; z), where `rest` is 1 - z."""
    if z < 0:
        a, b = min(a, b), max(a, b)
        return _big_power(rest, -a) * _big_gauss(a, c - b, c, -z / rest, 1 / rest)
    if rest * 20 > 1 or _is_pole(a) or _is_pole(b) or (rest * 100 > 1 and max(map(abs, (a, b, c))) > 100):
        return _big_series([a, b], [c], z)

    def terms(shift: Decimal) -> list:
        moved = c + shift
        gap = moved - a - b
        first = _big_gamma(gap) * _over_gamma(moved - a) * _over_gamma(moved - b) * _big_series([a, b], [1 - gap], rest)
        second = _big_gamma(-gap) * _over_gamma(a) * _over_gamma(b) * _big_power(rest, gap)
        return [first, second * _big_series([moved - a, moved - b], [1 + gap], rest)]

    return _big_gamma(c) * _connected(terms, c - a - b)


def _terms_at_one(upper: list, lower: list) -> list:
    """The first terms, and the tail as t_k y(k), with y expanded in powers of 1/k."""
    length, lower = _precision(), [*lower, Decimal(1)]
    count = 4 * length + 8 * int(max(map(abs, upper + lower)))
    if count > 50_000 or length > 450:
        raise RuntimeError("a series is too long")
    terms = [Decimal(1)]
    for k in range(count):
        terms.append(terms[-1] * math.prod(a + k for a in upper) / math.prod(b + k for b in lower))

    def divided(series: list, b: Any) -> list:
        return list(accumulate(series, lambda before, now: now - b * before))

    ratio, residual = ([Decimal(i == 0) for i in range(length + 1)] for _ in range(2))
    for a in (*upper, 1):
        ratio = [now + a * before for now, before in zip(ratio, [Decimal(0), *ratio])]
    for b in lower:
        ratio = divided(ratio, b)
    last = terms.pop()
    for j in range(length):
        coefficient = -residual[j] / ratio[1]
        terms.append(last * coefficient * Decimal(count) ** (1 - j))
        residual[j:] = [r + coefficient * q for r, q in zip(residual[j:], ratio[1:])]
        ratio = divided(ratio[: length + 1 - j], 1)
    return terms


@cache
def _big_hyper(p: int) -> Any:
    """The function with p upper parameters."""

    def function(*row: Decimal) -> Decimal:
        upper, lower, z = list(row[:p]), list(row[p:-1]), row[-1]
        shape = (p, len(lower))
        if not z or any(map(_is_pole, upper)):
            return _big_series(upper, lower, z)
        if (p > len(lower) + 1 and (p > 2 or z > 0)) or (p > len(lower) and z > 1):
            raise ArithmeticError
        if shape == (2, 0):
            return _big_tricomi(row[0], row[1], -1 / z)
        if shape == (1, 1):
            return _big_kummer(*row) * max(z, Decimal(0)).exp()
        if shape == (0, 1) and z > 1000 and row[0] > 0:
            return _big_kummer(row[0] - Decimal("0.5"), 2 * row[0] - 1, 4 * z.sqrt()) * (2 * z.sqrt()).exp()
        if p > len(lower) and z == 1:
            if sum(lower) <= sum(upper):
                raise ArithmeticError
            return _uncancelled(lambda: _terms_at_one(upper, lower))
        return _big_gauss(row[0], row[1], row[2], z, 1 - z) if shape == (2, 1) else _big_series(upper, lower, z)

    return function


def _big_besseli(order: Decimal, x: Decimal) -> Decimal:
    order, half = -order if _is_pole(order) else order, Decimal("0.5")
    if abs(x) > 2 * _precision() and (terms := _series_terms([half + order, half - order], [], 1 / abs(2 * x))):
        return _big_power(x.compare(0), order) * abs(x).exp() / (2 * _big_pi() * abs(x)).sqrt() * sum(terms)
    return _big_power(x / 2, order) * _over_gamma(order + 1) * _big_series([], [order + 1], x * x / 4)


def _big_besselj(order: Decimal, x: Decimal) -> Decimal:
    order, x = (-order, -x) if _is_pole(order) else (order, x)
    return _big_power(x / 2, order) * _over_gamma(order + 1) * _big_series([], [order + 1], -x * x / 4)


def _big_besselk(order: Decimal, x: Decimal) -> Decimal:
    half = Decimal("0.5")
    return (_big_pi() / (2 * x)).sqrt() * (-x).exp() * _big_tricomi(half + order, half - order, 2 * x)


def _big_betainc(a: Decimal, b: Decimal, lower: Decimal, upper: Decimal) -> Decimal:
    def from_zero(a: Decimal, b: Decimal, x: Decimal, rest: Decimal) -> Decimal:
        if not x:
            return _big_power(x, a)
        one = Decimal(1)
        series = _big_series([a + b, one], [a + 1], x) if min(a, b) > 0 else _big_gauss(a + b, one, a + 1, x, rest)
        return _big_power(x, a) * _big_power(rest, b) / a * series

    def terms() -> list:
        lower_is_far, upper_is_far = (min(a, b) > 0 and x * (a + b + 2) > a + 1 for x in (lower, upper))
        start = -from_zero(b, a, 1 - lower, lower) if lower_is_far else from_zero(a, b, lower, 1 - lower)
        end = -from_zero(b, a, 1 - upper, upper) if upper_is_far else from_zero(a, b, upper, 1 - upper)
        whole = upper_is_far - lower_is_far
        return [end, -start, whole * _big_gamma(a) * _big_gamma(b) / _big_gamma(a + b) if whole else Decimal(0)]

    return Decimal(0) if lower == upper else _uncancelled(terms)
