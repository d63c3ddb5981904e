"""Bessel and Airy functions."""

from typing import Any

import mpmath
import sympy as sp

from symgeo.core.functions.balls import Balls, last_argument, method
from symgeo.core.functions.entry import LARGEST_ORDER, Entry, Recurrence, negative, positive, upright


def _bessel(letter: str, words: str, below: int, above: int, **more: Any) -> Entry:
    """Z′(ν) = (below·Z(ν − 1) + above·Z(ν + 1))/2, and (ν/z) Z(ν) = (below·Z(ν − 1) − above·Z(ν + 1))/2."""
    name = f"bessel{letter}"
    function, head = getattr(sp, name), letter.upper()

    def cuts(order: Any, z: Any) -> list[Any]:
        is_entire = letter in "ij" and order.imag.is_zero() and order.real.is_integer()
        return [] if is_entire else last_argument(z)

    return Entry(
        function,
        2,
        value=getattr(mpmath, name),
        doubles=f"special.{letter}v({{0}}, {{1}})",
        balls=method(f"bessel_{letter}", cuts),
        latex=head + "_{#1}",
        derivatives=lambda n, z: [None, (below * function(n - 1, z) + above * function(n + 1, z)) / 2],
        largest_argument=LARGEST_ORDER,
        recurrence=Recurrence(0, lambda n, z: [below, -2 * (n + 1) / z, -above]),
        scripts=1,
        legend=((f"{name}(n, x)", head + "_{n}(x)"), f" is the {words}."),
        **more,
    )


def _elementary_k(order: sp.Expr, z: sp.Expr) -> sp.Expr | None:
    """K of half an odd order."""
    n = abs(order) - sp.S.Half if order.is_Rational else order
    if not (order.is_Rational and n.is_Integer and n <= LARGEST_ORDER):
        return None
    terms = (sp.ff(n + k, 2 * k) / sp.factorial(k) / (2 * z) ** k for k in range(n + 1))
    return sp.sqrt(sp.pi / (2 * z)) * sp.exp(-z) * sp.Add(*terms)


def _airy(kind: str, order: int, **more: Any) -> Entry:
    plain, primed = getattr(sp, f"airy{kind}"), getattr(sp, f"airy{kind}prime")
    function, latex = (plain, primed)[order], upright(kind.title()) + "'" * order
    words = f"{'the derivative of ' * order}the Airy function of the {'first' if kind == 'ai' else 'second'} kind"
    return Entry(
        function,
        1,
        value=lambda x: getattr(mpmath, f"airy{kind}")(x, derivative=order),
        doubles=f"special.airy({{0}})[{2 * (kind == 'bi') + order}]",
        balls=Balls(lambda x: getattr(x, f"airy_{kind}")(order)),
        latex=latex,
        derivatives=lambda x: [x * plain(x) if order else primed(x)],
        legend=((f"{function.__name__}(x)", f"{latex}(x)"), f" is {words}."),
        **more,
    )


ENTRIES = [
    _bessel(
        "i",
        "modified Bessel function of the first kind",
        1,
        1,
        ranges=lambda n, z: [positive(n.is_integer, z), positive(n + 1, z)],
    ),
    _bessel(
        "k",
        "modified Bessel function of the second kind",
        -1,
        -1,
        definition=_elementary_k,
        ranges=lambda n, z: [positive(z)],
        singularities=lambda n, z: [z],
    ),
    _bessel("j", "Bessel function of the first kind", 1, -1),
    _bessel("y", "Bessel function of the second kind", 1, -1, singularities=lambda n, z: [z]),
    # The first zeros lie at −2.338, −1.019, −1.174 and −2.294.
    _airy("ai", 0, ranges=lambda x: [positive(x + 2)]),
    _airy("ai", 1, ranges=lambda x: [negative(x + 1)]),
    _airy("bi", 0, ranges=lambda x: [positive(x + 1)]),
    _airy("bi", 1, ranges=lambda x: [positive(x + 2)]),
]
