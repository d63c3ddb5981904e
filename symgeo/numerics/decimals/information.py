"""The Fisher information of a density in one variable, as the covariance of its scores at the nodes of a rule.

The weights are positive, so their relative error is that of the metric in every direction, and so of its inverse too.
Only the scores need many digits. The rule is judged on scores that have been made orthonormal.
"""

from decimal import Decimal
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from symgeo.numerics.decimals.arithmetic import _Ball, _digits, _last_digit, _precision
from symgeo.numerics.doubles.runtime.rules import _clenshaw_curtis, _hides_peak


def _rays(lower: Decimal, upper: Decimal) -> list[tuple[Decimal, Decimal, list]]:
    """x = end + unit exp(v), with the first edges of the panels in v."""
    left = [Decimal(-(2**k)) for k in range(9, 0, -1)] + [Decimal(0)]
    if lower.is_finite() and upper.is_finite():
        return [(lower, (upper - lower) / 2, left), (upper, (lower - upper) / 2, left.copy())]
    ends = [(end, side) for end, side in ((lower, 1), (upper, -1)) if end.is_finite()]
    edges = left + [-v for v in left[-2::-1]]
    return [(end, Decimal(side), edges.copy()) for end, side in ends or [(Decimal(0), 1), (Decimal(0), -1)]]


def _scores_at(scores: Any, point: list, end: Decimal, unit: Decimal, v: Decimal) -> Any:
    """Values and radii of the logarithm of the mass per unit of v, and of the scores. None if they are lost."""
    distance = unit * v.exp()
    with _digits(_precision() + 700):
        x = _Ball(end + distance)
    balls = list(scores(x, *point).values())
    values = [balls[0].value + v, *(ball.value for ball in balls[1:])]
    radii = [ball.radius + abs(value) * _last_digit() for ball, value in zip(balls, values)]
    return (values, radii) if all(number.is_finite() for number in values + radii) else None


def _orthonormal(columns: np.ndarray, against: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows, each of length 1 and orthogonal to the first few before it, and the matrix that makes them so."""
    rows, change = columns.copy(), np.eye(len(columns), dtype=object)
    for i in range(len(rows)):
        for j in range(min(i, against)):
            overlap = rows[i] @ rows[j]
            rows[i], change[i] = rows[i] - overlap * rows[j], change[i] - overlap * change[j]
        length = (rows[i] @ rows[i]).sqrt()
        rows[i], change[i] = rows[i] / length, change[i] / length
    return rows, change


def _rough_panels(level: np.ndarray, lost: np.ndarray, is_open: bool) -> np.ndarray:
    """Those that may hide a peak, or in which the integrand is lost before it has died away."""
    beyond = np.pad(lost.ravel(), 1, constant_values=(True, is_open))
    brinks = ((beyond[:-2] | beyond[2:]) & (level.ravel() > -40)).reshape(level.shape).any(axis=1)
    peaks = _hides_peak(np.append(level[:, :-1], level[-1, -1]))
    inner, last = peaks[:-1].reshape(len(level), -1), peaks[level.shape[1] - 1 :: level.shape[1] - 1]
    return brinks | inner.any(axis=1) | last


def _covariance(sample: Any, rays: list, is_inverted: bool) -> Any:
    """The log of the mass, the orthonormal scores' matrix of change, and their products. None if digits are lacking."""
    nodes, transform, weights = _clenshaw_curtis(16)
    offsets = [Decimal(node) for node in (1 + nodes) / 2]
    for _ in range(60):
        panels = [(end, unit, a, b - a) for end, unit, edges in rays for a, b in pairwise(edges)]
        samples = [sample(end, unit, a + width * offset) for end, unit, a, width in panels for offset in offsets]
        if len(panels) > 1000 or not any(samples):
            break
        lost = np.array([found is None for found in samples]).reshape(-1, nodes.size)
        values, radii = (np.array([found[k] for found in samples if found], dtype=object).T for k in (0, 1))
        top, level = max(values[0]), np.full(lost.shape, -np.inf)
        level[~lost] = np.maximum((values[0] - top).astype(float), -1e300)
        splits = np.cumsum([len(edges) - 1 for *_, edges in rays])[:-1]

        def roughness(level: np.ndarray, lost: np.ndarray = lost, splits: Any = splits) -> np.ndarray:
            parts = zip(np.split(level, splits), np.split(lost, splits), rays)
            return np.concatenate([_rough_panels(own, gone, edges[-1] > 0) for own, gone, (*_, edges) in parts])

        rough, parts = roughness(level), 4
        if not rough.any():
            rule = np.outer([float(width) / 2 for *_, width in panels], weights)
            roots = np.array([((x - top) / 2).exp() * Decimal(w**0.5) for x, w in zip(values[0], rule[~lost])])
            columns = np.array([roots, *(roots * score for score in values[1:])])
            rows, change = _orthonormal(columns, len(columns) if is_inverted else 1)
            noise = np.abs(change[:, 1:]) @ (radii[1:] * roots)
            if not np.square(noise.astype(float)).sum() + float((rows * rows * radii[0]).sum()) ** 2 < 1e-22:
                return None
            unit_scores = np.zeros((len(rows), *lost.shape))
            unit_scores[:, ~lost] = rows.astype(float)
            products = unit_scores[:, None] * unit_scores / weights
            errors = np.abs(products @ transform[-2:].T).sum(axis=(0, 1, 3))
            sizes = (rows * rows).sum(axis=0) / np.array(list(map(Decimal, rule[~lost])))
            with _digits(10, strict=False):
                level[~lost] = [size.ln() for size in sizes]
            rough, parts = roughness(level) | (errors > 1e-10 / len(panels) ** 0.5), 2
            if not rough.any():
                centred = columns[1:] * change[0, 0] - np.outer(columns[1:] @ rows[0] * change[0, 0], rows[0])
                return top + (roots @ roots * abs(rays[0][1])).ln(), change[1:, 1:] / change[0, 0], centred @ centred.T
        for (*_, edges), marks in zip(rays, np.split(rough, splits)):
            split = [(a, b - a) for (a, b), is_rough in zip(pairwise(edges), marks) if is_rough]
            edges[:] = sorted(edges + [a + width * k / parts for a, width in split for k in range(1, parts)])
    raise RuntimeError("the rule does not settle")


def _information(name: str, scores: Any, ends: Any, has_unit_mass: bool, row: Any) -> Any:
    """The `metric`, `inverse_metric` or `jeffreys_prior` at one point, or NaN."""
    point = [_Ball(float(x)) for x in row]
    for digits in (40, 110):
        with _digits(digits, strict=False):
            rays = _rays(*(end.value for end in ends(*point).values()))
            try:
                found = _covariance(cache(lambda *node: _scores_at(scores, point, *node)), rays, name != "metric")
            except RuntimeError:
                break
            if found is None:
                continue
            log_mass, change, metric = found
            if has_unit_mass and abs(log_mass) > 1e-9:
                break
            tensors = {"metric": metric, "inverse_metric": change.T @ change}
            return np.array(tensors.get(name, 1 / np.prod(np.diag(change))), dtype=float)
    return np.nan


def _from_scores(name: str, scores: Any, ends: Any, has_unit_mass: bool, *arguments: Any) -> Any:
    """The second attempt of `_checked`, for a formula with integrals."""

    def attempt(shape: tuple[int, ...], lost: np.ndarray, unit: float) -> np.ndarray:
        points = np.array([np.broadcast_to(x, lost.shape)[lost] for x in arguments]).T
        rows, places = np.unique(points, axis=0, return_inverse=True)
        tensors = np.full((len(rows), *shape), np.nan)
        for number in np.flatnonzero(np.isfinite(rows).all(axis=1)):
            tensors[number] = _information(name, scores, ends, has_unit_mass, rows[number])
        return tensors[places.ravel()]

    return attempt
