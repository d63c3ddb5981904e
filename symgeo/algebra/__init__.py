"""An exact differential field on FLINT: convert once from SymPy, compute, and convert back once."""

from symgeo.algebra.element import Element
from symgeo.algebra.field import Field
from symgeo.algebra.ring import Generator

__all__ = ["Element", "Field", "Generator"]
