"""The gamma and zeta functions, the incomplete gamma function, and what follows from them."""

import math
from decimal import Decimal
from functools import cache
from typing import Any

from scipy import special

from symgeo.numerics.decimals.arithmetic import _digits, _last_digit, _precision
from symgeo.numerics.decimals.elementary import (
    _big_derivative,
    _big_expm1,
    _big_pi,
    _big_power,
    _big_series,
    _big_sin,
    _is_pole,
    _newton,
    _over_half_line,
    _series_terms,
    _uncancelled,
)


@cache
def _tangent_numbers(count: int) -> list[Decimal]:
    numbers = [math.factorial(k) for k in range(count)]
    for k in range(1, count):
        for j in range(k, count):
            numbers[j] = (j - k) * numbers[j - 1] + (j - k + 2) * numbers[j]
    return list(map(Decimal, numbers))


def _bernoulli_tail(first: Decimal, s: Decimal, x: Decimal) -> Decimal:
    """first times the sum of B_2k/(2k)! (s + 1)_(2k - 2)/x^(2k - 2), for an x beyond the number of digits."""
    total, factor, small = Decimal(0), Decimal(1), _last_digit()
    if _precision() > 2000:
        raise RuntimeError("too many digits")
    for k, tangent in enumerate(_tangent_numbers(64 * (_precision() // 128 + 1)), 1):
        term = +tangent * factor / (4**k * (4**k - 1))
        total += term
        if abs(term) < small * abs(total):
            return first * total
        factor *= -(s + 2 * k - 1) * (s + 2 * k) / (x * x * 2 * k * (2 * k + 1))
    raise RuntimeError("an asymptotic series does not settle")


def _steps_to(far: Any, x: Decimal) -> int:
    if far - x > 20_000:
        raise RuntimeError("a recurrence is too long")
    return math.ceil(far - x) if x < far else 0


@cache
def _log_root_two_pi(digits: int) -> Decimal:
    return (2 * _big_pi()).ln() / 2


def _stirling(x: Decimal) -> tuple[Decimal, Decimal]:
    """u and v with gamma(x) = exp(u)/v."""
    steps = _steps_to(_precision(), x)
    far = x + steps
    log = (far - Decimal("0.5")) * far.ln() - far + _log_root_two_pi(_precision())
    return log + _bernoulli_tail(1 / far, Decimal(0), far), math.prod((x + k for k in range(steps)), start=Decimal(1))


def _big_gamma(x: Decimal) -> Decimal:
    if x < -100 and not _is_pole(x):
        return (-1) ** (round(x) % 2) * _big_pi() / (_big_sin(_big_pi() * (x - round(x))) * _big_gamma(1 - x))
    log, divisor = _stirling(Decimal(0) if _is_pole(x) else x)
    return log.exp() / divisor


def _over_gamma(x: Decimal) -> Decimal:
    return Decimal(0) if _is_pole(x) else 1 / _big_gamma(x)


def _big_loggamma(x: Decimal) -> Decimal:
    log, divisor = _stirling(x)
    return Decimal(0) if x in (1, 2) else log - divisor.ln()


def _zeta_terms(s: Decimal, a: Decimal) -> list:
    """By Euler and Maclaurin. At s = 1 the pole is left out, which leaves minus the digamma function."""
    if s > 4 * _precision() * max(a, Decimal(1)) and a > 0:
        return [_big_power(a + k, -s) for k in range(3)]
    steps = _steps_to(_precision() + abs(s), a)
    far = a + steps
    power = _big_power(far, -s)
    tail = [-far.ln() if s == 1 else far * power / (s - 1), power / 2, _bernoulli_tail(s * power / far, s, far)]
    return [*(_big_power(a + k, -s) for k in range(steps)), *tail]


def _big_zeta(s: Decimal, a: Decimal = Decimal(1)) -> Decimal:
    if s == 1:
        raise ArithmeticError
    return _uncancelled(lambda: _zeta_terms(s, a))


def _big_polygamma(order: Decimal, x: Decimal) -> Decimal:
    if not _is_pole(-order):
        weight = _big_euler() + _big_polygamma(Decimal(0), -order)
        return (_big_derivative(_big_zeta, 1, 0)(order + 1, x) + weight * _big_zeta(order + 1, x)) * _over_gamma(-order)
    return (-1) ** int(order + 1) * math.factorial(int(order)) * sum(_zeta_terms(order + 1, x))


def _big_euler() -> Decimal:
    return -_big_polygamma(Decimal(0), Decimal(1))


def _big_harmonic(n: Decimal, s: Decimal = Decimal(1)) -> Decimal:
    if not n:
        return n
    return _uncancelled(lambda: [*_zeta_terms(s, Decimal(1)), *(-term for term in _zeta_terms(s, n + 1))])


def _big_lerch(z: Decimal, s: Decimal, a: Decimal) -> Decimal:
    """The series near z = 0, and elsewhere a Mellin transform, whose kernel is a polynomial in 1/(1 - z exp(-t))."""
    if z >= 1 or s < -100:
        if z == 1 and s > 1:
            return _big_zeta(s, a)
        raise ArithmeticError
    if abs(z) < Decimal("0.3") and s > -5:
        count = _steps_to(0, a) + 20 + int(-(_precision() + 20) / abs(z).log10())
        return sum((_big_power(z, Decimal(k)) * _big_power(a + k, -s) for k in range(count)), Decimal(0))
    skipped = _steps_to(1, a)
    head, a, kernel = sum(z**k * _big_power(a + k, -s) for k in range(skipped)), a + skipped, [Decimal(0), Decimal(1)]
    while s < 1:
        pairs = enumerate(zip([*kernel, Decimal(0)], [Decimal(0), *kernel]))
        kernel, s = [(a - k) * own + (k - 1) * lower for k, (own, lower) in pairs], s + 1

    def integrand(t: Decimal, log: Decimal) -> Decimal:
        u = 1 / (1 - z * (-t).exp() if z < 0 else 1 - z - z * _big_expm1(-t))
        return (s * log - a * t).exp() * sum(c * u**k for k, c in enumerate(kernel) if c)

    edge = (-z).ln() if z < -3 else Decimal(1)
    centre, width = (edge.ln(), 2 / edge) if edge > s / a and a < 2 else ((s / a).ln(), 1 / s.sqrt())
    return head + z**skipped * _over_half_line(integrand, centre, width) / _big_gamma(s)


def _big_polylog(s: Decimal, z: Decimal) -> Decimal:
    if z >= -1 or (edge := (-z).ln()) < 3 * _precision() + 3 * abs(s) or _is_pole(s):
        return z * _big_lerch(z, s, Decimal(1))
    # Sommerfeld's expansion, with eta(2k) from the tangent numbers.
    factor = total = _big_power(edge, s) * _over_gamma(s + 1)
    for k, tangent in enumerate(_tangent_numbers(2 * _precision()), 1):
        factor *= (s - 2 * k + 2) * (s - 2 * k + 1) * (_big_pi() / edge) ** 2 / max((2 * k - 1) * (2 * k - 2), 1)
        term = factor * tangent * (4**k - 2) / (4**k * (4**k - 1))
        total += term
        if abs(term) <= abs(total) * _last_digit():
            return -total
    raise RuntimeError("an asymptotic series does not settle")


def _lower_gamma_series(a: Decimal, x: Decimal) -> Decimal:
    return _big_power(x, a) * (-x).exp() / a * _big_series([Decimal(1)], [a + 1], x)


def _big_uppergamma(a: Decimal, x: Decimal) -> Decimal:
    if (x > a + 1 and 3 * x > _precision()) or (a < -_precision() and x > 0):
        # Legendre's continued fraction, by Lentz's method.
        b = x + 1 - a
        c, d, value = Decimal("Infinity"), 1 / b, 1 / b
        for k in range(1, 40_000):
            b += 2
            c, d = b - k * (k - a) / c, 1 / (b - k * (k - a) * d)
            value *= c * d
            if abs(c * d - 1) < 10 * _last_digit():
                return value * (a * x.ln() - x).exp()
        raise RuntimeError("a continued fraction is too long")
    if _is_pole(a):
        shift = _last_digit()
        with _digits(2 * _precision() + 10):
            a += shift
            return _uncancelled(lambda: [_big_gamma(a), -_lower_gamma_series(a, x)])
    return _uncancelled(lambda: [_big_gamma(a), -_lower_gamma_series(a, x)])


def _big_lowergamma(a: Decimal, x: Decimal) -> Decimal:
    return _big_gamma(a) - _big_uppergamma(a, x) if x > a + 1 and x > _precision() else _lower_gamma_series(a, x)


def _big_expint(order: Decimal, x: Decimal) -> Decimal:
    return 1 / (order - 1) if not x and order > 1 else _big_power(x, order - 1) * _big_uppergamma(1 - order, x)


def _big_ei(x: Decimal) -> Decimal:
    one = Decimal(1)
    if x < 0:
        return -_big_uppergamma(Decimal(0), -x)
    if terms := _series_terms([one, one], [], 1 / x):
        return x.exp() / x * sum(terms)
    return _big_euler() + x.ln() + x * _big_series([one, one], [2 * one, 2 * one], x)


def _big_erf(x: Decimal) -> Decimal:
    return (_big_lowergamma(Decimal("0.5"), x * x) / _big_pi().sqrt()).copy_sign(x)


def _big_erfc(x: Decimal) -> Decimal:
    return 1 - _big_erf(x) if x < 2 else _big_uppergamma(Decimal("0.5"), x * x) / _big_pi().sqrt()


def _erf_plateau(x: Decimal) -> Decimal:
    """The whole number next to erf(x). A sum takes it apart from the rest, since such numbers often cancel."""
    return x.compare(0) if x.copy_abs() > Decimal("1.4142") else Decimal(0)


def _erf_rest(x: Decimal) -> Decimal:
    return -_big_erfc(abs(x)).copy_sign(x) if _erf_plateau(x) else _big_erf(x)


def _big_erfcinv(y: Decimal) -> Decimal:
    if y > 1:
        return -_big_erfcinv(2 - y)
    start = Decimal(special.erfcinv(float(y))) if y > Decimal("1e-300") else (-y.ln()).sqrt()

    def step(x: Decimal) -> Decimal:
        tail = _big_erfc(x)
        return (y / tail).ln() * tail * (x * x).exp() * _big_pi().sqrt() / 2

    return _newton(step, start) if y < Decimal("0.5") else _big_erfinv(1 - y)


def _big_erfinv(y: Decimal) -> Decimal:
    if abs(y) > Decimal("0.6"):
        return _big_erfcinv(1 - y.copy_abs()).copy_sign(y)
    return _newton(lambda x: (_big_erf(x) - y) * (x * x).exp() * _big_pi().sqrt() / 2, y)
