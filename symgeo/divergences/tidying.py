"""The shortest of a few spellings of a result."""

from contextlib import suppress

import sympy as sp

from symgeo.algebra import Field
from symgeo.errors import SymgeoError
from symgeo.models.space import Space

LONGEST = 1500


def tidied(expr: sp.Expr, space: Space, conditions: tuple[sp.Rel, ...] = ()) -> sp.Expr:
    if expr.has(sp.Integral, sp.Sum, sp.oo, -sp.oo, sp.Derivative, sp.Subs) or sp.count_ops(expr) > LONGEST:
        return expr
    spellings = [expr]
    with suppress(SymgeoError):
        field = Field.suited_to([expr], space.extended({}, conditions))
        spellings.append(field(expr).to_sympy())
    return min(spellings, key=sp.count_ops)
