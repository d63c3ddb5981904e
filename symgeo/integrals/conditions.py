"""Conditions for convergence: from "this exponent is positive" to a short list such as ξ > −1/2."""

from collections.abc import Iterable

import sympy as sp

from symgeo.algebra import Element, Field
from symgeo.core.errors import MathError


class Diverges(MathError):
    """An integral or a sum is infinite throughout the parameter space."""


class Unreduced(Exception):
    """This kernel cannot take this integral. Another one may."""


def positivity(element: Element) -> list[sp.Rel]:
    """element > 0 as one comparison, or as none if it always holds."""
    if (sign := element.sign()) == 1:
        return []
    if sign is not None:
        raise Diverges("the integral diverges for all values of the parameters")
    constant, factors = element.factors()
    odd = [factor.sign() or factor for factor, power in factors.items() if power % 2]
    open_question = element.field.product(map(element.field, odd)) * (1 if constant > 0 else -1)
    if open_question.rational is not None:
        return positivity(open_question)
    for generator in reversed(open_question.generators):
        slope = open_question.partial(generator).rational
        if generator.expr.is_Symbol and slope:
            bound = element.field.element(generator) - open_question / slope
            if generator.expr not in bound.symbols:
                return [(sp.Gt if slope > 0 else sp.Lt)(generator.expr, bound.to_sympy(), evaluate=False)]
    return [sp.Gt(open_question.to_sympy(), 0, evaluate=False)]


def strongest(conditions: Iterable[sp.Rel], field: Field) -> tuple[sp.Rel, ...]:
    """The conditions that no other one implies."""
    margins = {field(condition.gts - condition.lts): condition for condition in dict.fromkeys(conditions)}
    return tuple(
        condition
        for margin, condition in margins.items()
        if margin.sign() != 1 and not any((margin - other).sign() == 1 for other in margins)
    )
