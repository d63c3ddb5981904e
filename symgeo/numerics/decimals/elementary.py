"""Elementary functions, and the ways of summing, integrating and differentiating that the others share."""

import math
from decimal import Decimal
from functools import cache
from typing import Any

from scipy import special

from symgeo.numerics.decimals.arithmetic import _digits, _last_digit, _precision


def _big_exp(x: Decimal) -> Decimal:
    return x.exp()


def _big_log(x: Decimal) -> Decimal:
    return x.ln()


def _big_power(x: Decimal, y: Decimal) -> Decimal:
    if not x:
        return x if y > 0 else 1 / x if y else Decimal(1)
    return (+x).sqrt() ** (2 * y) if 2 * y == (2 * y).to_integral_value() and y != y.to_integral_value() else (+x) ** y


def _big_sign(x: Decimal) -> Decimal:
    return x.compare(0)


def _big_abs(x: Decimal) -> Decimal:
    return x.copy_abs()


def _big_floor(x: Decimal) -> Decimal:
    return x.to_integral_value("ROUND_FLOOR")


def _big_ceiling(x: Decimal) -> Decimal:
    return x.to_integral_value("ROUND_CEILING")


@cache
def _pi_to(digits: int) -> Decimal:
    with _digits(digits + 10):
        a, b, t = Decimal(1), Decimal("0.5").sqrt(), Decimal("0.25")
        for k in range(digits.bit_length() + 1):
            a, b, t = (a + b) / 2, (a * b).sqrt(), t - 2**k * ((a - b) / 2) ** 2
        return (a + b) ** 2 / (4 * t)


def _big_pi() -> Decimal:
    return +_pi_to(_precision())


def _is_pole(x: Decimal) -> bool:
    return x <= 0 and x == x.to_integral_value()


def _uncancelled(terms: Any) -> Decimal:
    """The sum of `terms()`, with as many more digits as cancel in it."""
    digits, extra = _precision(), 5
    while extra < 1500:
        with _digits(digits + extra):
            parts = terms()
            total, largest = sum(parts), max(map(abs, parts))
        lost = largest.adjusted() - total.adjusted() if total else digits + extra
        if lost <= extra or not largest:
            return total * (1 + _last_digit() / 3)
        extra = lost + 10 if lost < digits + extra - 5 else 2 * lost
    raise RuntimeError("too many digits cancel")


def _series_terms(upper: list, lower: list, z: Decimal) -> list:
    """The terms of a hypergeometric series that count. There are none if it is asymptotic and gets no further."""
    terms, largest, small = [Decimal(1)], Decimal(1), _last_digit() / 1000
    # The terms may grow again until the last lower parameter has passed zero.
    calm, is_asymptotic = -min([0, *lower]), len(upper) > len(lower) + 1 and not any(map(_is_pole, upper))
    for k in range(4_000_000 // (_precision() + 30)):
        above = z * math.prod(a + k for a in upper)
        if not above or (abs(terms[-1]) < small * largest and k > calm):
            return terms
        ratio = above / math.prod((b + k for b in lower), start=k + 1)
        terms.append(terms[-1] * ratio)
        largest = max(largest, abs(terms[-1]))
        if is_asymptotic and (largest > 1000 or (abs(ratio) > 1 and k > 20)):
            return []
    raise RuntimeError("a series is too long")


def _big_series(upper: list, lower: list, z: Decimal) -> Decimal:
    return _uncancelled(lambda: _series_terms(upper, lower, z))


def _big_sin(x: Decimal, quarter_turns: int = 0) -> Decimal:
    if x.adjusted() > 1000:
        raise RuntimeError("an angle is too large")
    with _digits(2 * _precision() + max(x.adjusted(), 0)):
        turns = round(2 * x / _big_pi())
        x, turns = x - turns * _big_pi() / 2, turns + quarter_turns
    value = (
        _big_series([], [Decimal("0.5")], -x * x / 4)
        if turns % 2
        else x * _big_series([], [Decimal("1.5")], -x * x / 4)
    )
    return value if turns % 4 < 2 else -value


def _big_cos(x: Decimal) -> Decimal:
    return _big_sin(x, 1)


def _big_atan(x: Decimal) -> Decimal:
    for _ in range(4):
        x /= 1 + (1 + x * x).sqrt()
    return 16 * x * _big_series([Decimal("0.5"), Decimal(1)], [Decimal("1.5")], -x * x)


def _big_atan2(y: Decimal, x: Decimal) -> Decimal:
    if abs(y) > abs(x):
        return (_big_pi() / 2).copy_sign(y) - _big_atan(x / y)
    return _big_atan(y / x) + (0 if x > 0 else _big_pi() if y >= 0 else -_big_pi())


def _big_asin(x: Decimal) -> Decimal:
    return _big_atan2(x, ((1 - x) * (1 + x)).sqrt())


def _big_acos(x: Decimal) -> Decimal:
    return _big_atan2(((1 - x) * (1 + x)).sqrt(), x)


def _big_expm1(x: Decimal) -> Decimal:
    return x * _big_series([Decimal(1)], [Decimal(2)], x) if abs(x) < Decimal("0.01") else x.exp() - 1


def _big_sinh(x: Decimal) -> Decimal:
    return (_big_expm1(x) - _big_expm1(-x)) / 2


def _big_cosh(x: Decimal) -> Decimal:
    return (x.exp() + (-x).exp()) / 2


def _big_tanh(x: Decimal) -> Decimal:
    drop = _big_expm1(-2 * abs(x))
    return (drop / (2 + drop)).copy_sign(x)


def _big_asinh(x: Decimal) -> Decimal:
    if abs(x) < Decimal("0.01"):
        return x * _big_series([Decimal("0.5")] * 2, [Decimal("1.5")], -x * x)
    return (abs(x) + (x * x + 1).sqrt()).ln().copy_sign(x)


def _big_acosh(x: Decimal) -> Decimal:
    return 2 * _big_asinh(((x - 1) / 2).sqrt())


def _big_atanh(x: Decimal) -> Decimal:
    return _big_asinh(x / ((1 - x) * (1 + x)).sqrt())


def _newton(step: Any, x: Decimal) -> Decimal:
    for _ in range(60):
        change = step(x)
        x -= change
        if abs(change) <= abs(x) * _last_digit() * 1000:
            return x
    raise RuntimeError("Newton's method does not settle")


def _big_lambert(x: Decimal, branch: Decimal = Decimal(0)) -> Decimal:
    guess = special.lambertw(float(x), int(branch))
    if guess.imag:
        raise ArithmeticError
    start = Decimal(guess.real) if math.isfinite(guess.real) else abs(x).ln()
    return _newton(lambda w: (w - x * (-w).exp()) / (1 + w), start)


def _over_half_line(integrand: Any, centre: Decimal, width: Decimal) -> Decimal:
    """The integral of integrand(t, log t) dt/t, by the trapezoidal rule in v, where log t = centre + width sinh v."""
    digits = _precision()

    def term(growth: Decimal) -> Decimal:
        log = centre + width * (growth - 1 / growth) / 2
        return integrand(log.exp(), log) * width * (growth + 1 / growth) / 2

    step, total, size, work = Decimal(1), term(Decimal(1)), Decimal(0), 0
    for level in range(16):
        step, before = step / 2, total * step
        for first in (step.exp(), (-step).exp()):
            growth, factor, value = first, first * first if level else first, Decimal("Infinity")
            while abs(value) > size * _last_digit() or Decimal("0.2") < growth < 5:
                value = term(growth)
                total, size, growth, work = total + value, size + abs(value), growth * factor, work + digits**2
                if work > 4e7:
                    raise RuntimeError("an integral takes too many nodes")
        # Each halving nearly doubles the digits.
        if level > 1 and abs(total * step - before) < abs(before).scaleb(-2 * digits // 3):
            break
    return total * step


@cache
def _big_derivative(function: Any, *orders: int) -> Any:
    """By central differences, with a step so short and so many more digits that neither costs any."""

    def differenced(*row: Decimal) -> Decimal:
        place = next(i for i, order in enumerate(orders) if order)
        order, others = orders[place], [count * (i != place) for i, count in enumerate(orders)]
        inner, half = _big_derivative(function, *others) if any(others) else function, _precision() // 2 + 2
        step, total = min(abs(row[place]) or Decimal(1), Decimal(1)).scaleb(-half), Decimal(0)
        with _digits(_precision() + order * (2 + max(row[place].adjusted(), 0) - step.adjusted())):
            for k in range(order + 1):
                moved = row[place] + (order - 2 * k) * step
                total += (-1) ** k * math.comb(order, k) * inner(*row[:place], moved, *row[place + 1 :])
        # A change that the value absorbs whole must not pass for an exact zero.
        total = total or inner(*row) * _last_digit() * step**order
        return total / (2 * step) ** order * (1 + _last_digit() / 3)

    return differenced


def _bulirsch(m: Decimal, p: Decimal, b: Decimal) -> Decimal:
    """The integral of (cos^2 + b sin^2)/((cos^2 + p sin^2) sqrt(1 - m sin^2)) over a quarter turn."""
    product = geometric = (1 - m) / (1 - m).sqrt()
    a, mean, p, b = Decimal(1), Decimal(1), p.sqrt(), b / p.sqrt()
    for _ in range(200):
        a, b, p = a + b / p, 2 * (b + a * product / p), p + product / p
        gap, mean = abs(mean - geometric), mean + geometric
        if gap * gap < mean * mean * _last_digit():
            break
        geometric = 2 * product.sqrt()
        product = geometric * mean
    return _big_pi() / 2 * (b + a * mean) / (mean * (mean + p))


def _big_elliptic_k(m: Decimal) -> Decimal:
    return _bulirsch(m, Decimal(1), Decimal(1))


def _big_elliptic_e(m: Decimal) -> Decimal:
    return m if m == 1 else _bulirsch(m, Decimal(1), 1 - m)


def _big_elliptic_pi(n: Decimal, m: Decimal) -> Decimal:
    return _bulirsch(m, 1 - n, Decimal(1))
