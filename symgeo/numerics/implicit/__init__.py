"""Quantities that are defined by an equation: `function` makes them, and `isolation` finds their values."""

from symgeo.numerics.implicit.function import implicit_function

__all__ = ["implicit_function"]
