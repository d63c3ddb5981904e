"""Divergences, entropies, and what a statistic loses."""

from symgeo.divergences.measures import divergence, entropy
from symgeo.divergences.monotonicity import information_loss

__all__ = ["divergence", "entropy", "information_loss"]
