"""Divergences, entropies, and what a statistic loses."""

from symgeo.tools.divergences.measures import divergence, entropy, mean
from symgeo.tools.divergences.monotonicity import information_loss

__all__ = ["divergence", "entropy", "information_loss", "mean"]
