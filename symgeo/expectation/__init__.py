"""Integrals and sums against a weight, in closed form wherever a change of variable leads to a known kernel."""

from symgeo.expectation.conditions import Diverges
from symgeo.expectation.law import Integrated, integrate

__all__ = ["Diverges", "Integrated", "integrate"]
