"""Systems of linear inequalities, decided by the elimination of Fourier and Motzkin."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from symgeo.algebra.element import Element
from symgeo.algebra.ring import Generator, fraction

MOST_ROWS = 200


class Row(NamedTuple):
    """Σ cᵢxᵢ + c ≥ 0, or > 0 if `strict`. The constant c is the last of the `coefficients`."""

    coefficients: tuple[Fraction, ...]
    strict: bool


def is_linear(element: Element) -> bool:
    return not element.bottom and element.top.total_degree() <= 1 and all(g.expr.is_Symbol for g in element.generators)


def are_contradictory(inequalities: Sequence[tuple[Element, bool]]) -> bool | None:
    """Whether no real point has each linear element ≥ 0, or > 0 if it is marked. None if the system swells."""
    unknowns = list(dict.fromkeys(g for element, _ in inequalities for g in element.generators))
    rows = {_row(element, strict, unknowns) for element, strict in inequalities}
    for place in range(len(unknowns)):
        rising = [row for row in rows if row.coefficients[place] > 0]
        falling = [row for row in rows if row.coefficients[place] < 0]
        if len(rising) * len(falling) > MOST_ROWS:
            return None
        rows = {row for row in rows if not row.coefficients[place]}
        rows |= {_without(place, *pair) for pair in product(rising, falling)}
    return any(row.coefficients[-1] < 0 or (row.strict and row.coefficients[-1] == 0) for row in rows)


def _row(element: Element, strict: bool, unknowns: list[Generator]) -> Row:
    coefficients = [Fraction(0)] * (len(unknowns) + 1)
    for monomial, coefficient in element.field.ring.terms(element.top):
        coefficients[unknowns.index(monomial[0][0]) if monomial else -1] = fraction(coefficient)
    return Row(tuple(coefficients), strict)


def _without(place: int, rising: Row, falling: Row) -> Row:
    up, down = rising.coefficients[place], -falling.coefficients[place]
    sums = tuple(a / up + b / down for a, b in zip(rising.coefficients, falling.coefficients))
    return Row(sums, rising.strict or falling.strict)
