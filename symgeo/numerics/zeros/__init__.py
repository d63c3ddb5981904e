"""Zeros of a formula in a space. The search can miss one, so finding none proves nothing."""

from symgeo.numerics.zeros.search import Zero, vanishes_at, zeros_of

__all__ = ["Zero", "vanishes_at", "zeros_of"]
