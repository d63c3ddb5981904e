"""Divergences, entropies, the geometry of a two-point function, and what a statistic loses."""

from symgeo.divergences.contrast import from_divergence
from symgeo.divergences.measures import divergence, entropy
from symgeo.divergences.monotonicity import information_loss

__all__ = ["divergence", "entropy", "from_divergence", "information_loss"]
