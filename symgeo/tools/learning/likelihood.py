"""The mean log-likelihood of a data set, and its gradient, summed block by block."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from symgeo.tools.learning.descent import Array, is_positive_definite
from symgeo.tools.learning.family import Family

# Rows at a time: the intermediate arrays stay in the cache, and memory does not grow with the formula.
BLOCK = 16384


@dataclass(frozen=True)
class Spot:
    """A point with the mean there of ℓ, of the score, and of the score's outer product.

    `rounding` bounds the error of the mean of ℓ.
    """

    point: Array
    value: float
    slope: Array
    outer: Array
    rounding: float


class Likelihood:
    def __init__(self, family: Family, values: Array, precise: bool = False) -> None:
        self.family, self.values, self.count = family, values, values.shape[1]
        self.precise, self.density = precise, family.precise if precise else family

    def value(self, point: Array) -> float:
        """−∞ outside the domain, and where a row is impossible."""
        if not self.family.region.contains(point):
            return -np.inf
        mean = sum(self.density.log_density(point, block).sum() for block in self._blocks()) / self.count
        return float(mean) if np.isfinite(mean) else -np.inf

    def at(self, point: Array) -> Spot:
        total, slope, outer = 0.0, np.zeros(len(point)), np.zeros((len(point), len(point)))
        for block in self._blocks():
            logs, scores = self.density.log_density_and_scores(point, block)
            total, slope, outer = total + logs.sum(), slope + scores.sum(axis=1), outer + scores @ scores.T
        value = total / self.count if np.isfinite(total) and np.isfinite(outer).all() else -np.inf
        rounding = 1e-11 * (1 + abs(value)) + self.density.rounding(point)
        return Spot(point, value, slope / self.count, outer / self.count, rounding)

    def steering_metric(self, here: Spot) -> Array:
        """The Fisher metric where floating point gives it, and otherwise its estimate from the data's own scores."""
        metric = None if self.precise else self.family.information.quick(here.point)
        return metric if metric is not None and is_positive_definite(metric) else here.outer

    def _blocks(self) -> Iterator[Array]:
        return (self.values[:, start : start + BLOCK] for start in range(0, self.count, BLOCK))
