"""What the sources share."""

from collections.abc import Iterable

import sympy as sp

from symgeo.algebra import Field
from symgeo.core.space import Point
from symgeo.families.model import Model


def field_for(model: Model, expressions: Iterable[sp.Expr]) -> Field:
    """The field for a model's geometry. The names that it makes up avoid the model's own."""
    field = Field.suited_to(expressions, model.space)
    field.names.taken |= model.names | {model.alpha.name}
    return field


def describe(point: Point) -> str:
    return ", ".join(f"{symbol} = {float(value):.4g}" for symbol, value in point.items())
