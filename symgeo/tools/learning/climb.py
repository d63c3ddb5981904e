"""From one starting point to a maximum of the likelihood, by natural gradient with a line search."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from symgeo.tools.learning.descent import Array, is_positive_definite
from symgeo.tools.learning.likelihood import Likelihood, Spot
from symgeo.tools.learning.region import Region

MOST_STEPS, MOST_TRIALS, MOST_IDLE_STEPS = 200, 25, 4
# Distances from the maximum, in standard errors: where a climb stops, and what it may leave if rounding stops it.
TARGET, TOLERANCE = 1e-8, 1e-3
# How far from a maximum, in standard errors, the likelihood is seen to fall on every side.
PROBE = 0.01
# A step may use up this share of the room that is left before each wall of the domain.
BOLDNESS = 0.9


@dataclass(frozen=True)
class Climb:
    """`value` is the mean log-likelihood at the end. `trouble` says why the end is no maximum, if it is none."""

    start: Array
    end: Array
    value: float
    steps: int
    trouble: str


def climb(likelihood: Likelihood, start: Array) -> Climb:
    here, steps, idle = likelihood.at(start), 0, 0
    secants: list[tuple[Array, Array]] = []
    while steps < MOST_STEPS and idle < MOST_IDLE_STEPS:
        metric = likelihood.steering_metric(here)
        if distance_left(here, metric, likelihood.count) < TARGET:
            break
        curvature = _corrected(metric, secants)
        there = _line_search(likelihood, here, _direction(curvature, here, likelihood.family.region), metric)
        if there is None:
            break
        step = there.point - here.point
        secants = [*secants[-2 * len(step) :], (step, here.slope - there.slope)] if step @ metric @ step < 1 else []
        idle = idle + 1 if there.value - here.value <= _rounding(here.value) / 1000 else 0
        here, steps = there, steps + 1
    metric = likelihood.steering_metric(here)
    level = distance_left(here, metric, likelihood.count) < TOLERANCE
    if likelihood.family.kinked and is_positive_definite(metric):
        here, level = _settle_on_kink(likelihood, here, metric)
    return Climb(start, here.point, here.value, steps, _trouble(likelihood, here, level, steps))


def distance_left(here: Spot, metric: Array, count: int) -> float:
    """The length of the natural gradient, in standard errors."""
    return float(np.sqrt(abs(count * here.slope @ _solve(metric, here.slope))))


def _solve(metric: Array, vector: Array) -> Array:
    """G⁻¹v, whatever the units of the coordinates; null directions are left out."""
    units = np.sqrt(np.where(metric.diagonal() > 0, metric.diagonal(), 1.0))
    scaled = metric / np.outer(units, units)
    if not np.isfinite(scaled).all():
        return np.full_like(vector, np.nan)
    return np.linalg.pinv(scaled, 1e-15, hermitian=True) @ (vector / units) / units


def _corrected(metric: Array, secants: list[tuple[Array, Array]]) -> Array:
    """G is the curvature of the likelihood only for data that follow the model. BFGS updates make up the rest."""
    for step, change in secants:
        image = metric @ step
        if step @ change > 1e-6 * (step @ image) > 0:
            metric = metric - np.outer(image, image) / (step @ image) + np.outer(change, change) / (step @ change)
    return metric


def _direction(curvature: Array, here: Spot, region: Region) -> Array:
    """The natural gradient. Near a wall it is damped across the wall, so that the climb slides along it."""
    direction = _solve(curvature, here.slope)
    if not _leaves_room(region, here.point, direction):
        barrier = region.barrier(here.point)
        for damping in abs(here.slope @ direction) * np.logspace(-24, 4, 57):
            direction = _solve(curvature + damping * barrier, here.slope)
            if _leaves_room(region, here.point, direction):
                break
    return direction


def _leaves_room(region: Region, point: Array, step: Array) -> bool:
    return bool((region.margins(point + step) > (1 - BOLDNESS) * region.margins(point)).all())


def _line_search(likelihood: Likelihood, here: Spot, direction: Array, metric: Array) -> Spot | None:
    """A point that meets the Wolfe conditions. Where rounding hides the gain in value, the slope decides."""
    rise, best = here.slope @ direction, None
    if not rise > 0:
        return None
    short, long, size = 0.0, np.inf, 1 / max(1, np.sqrt(abs(direction @ metric @ direction)))
    for _ in range(MOST_TRIALS):
        if _leaves_room(likelihood.family.region, here.point, size * direction):
            there = likelihood.at(here.point + size * direction)
            gain, slope = there.value - here.value, there.slope @ direction
            if gain > max(size * rise / 10, _rounding(here.value)) or (
                gain > -_rounding(here.value) and slope > -0.8 * rise
            ):
                short, best = size, there
                if slope < 0.7 * rise:
                    break
        if short < size:
            if best:
                break
            long = size
        size = 2 * size if long == np.inf else (short + long) / 3
    return best


def _rounding(value: float) -> float:
    return 1e-11 * (1 + abs(value))


def _standard_axes(metric: Array, count: int) -> Array:
    """Rows that are orthogonal under the metric, each one standard error long."""
    return np.linalg.inv(np.linalg.cholesky(count * metric))


def _settle_on_kink(likelihood: Likelihood, here: Spot, metric: Array) -> tuple[Spot, bool]:
    """A maximum on a kink has no zero of the gradient to aim at, so a simplex search finishes the climb."""
    axes, origin = _standard_axes(metric, likelihood.count), np.zeros(len(metric))

    def fall(offset: Array, base: Spot) -> float:
        return likelihood.count * (base.value - likelihood.value(base.point + offset @ axes))

    for width in (0.3, -0.03, 0.1, -0.1, 0.03, -0.3):
        simplex = np.vstack([origin, width * np.eye(len(origin))])
        options = {"initial_simplex": simplex, "xatol": 1e-6, "fatol": 1e-6}
        found = minimize(fall, origin, args=(here,), method="Nelder-Mead", options=options)
        here = likelihood.at(here.point + found.x @ axes)
        if found.fun > -(TOLERANCE**2):
            return here, True
    return here, False


def _trouble(likelihood: Likelihood, here: Spot, level: bool, steps: int) -> str:
    region, metric = likelihood.family.region, likelihood.steering_metric(here)
    if not is_positive_definite(metric):
        return "the metric is singular there, so the data do not determine every parameter"
    axes = PROBE * _standard_axes(metric, likelihood.count)
    probes = here.point + np.vstack([axes, -axes])
    if walls := [str(wall) for wall, margins in zip(region.walls, region.margins(probes)) if (margins <= 0).any()]:
        return f"the likelihood keeps rising towards infinity or the edge of the domain {' and '.join(walls)}"
    if not level:
        return f"the likelihood is still rising after {steps} steps, and may have no maximum"
    falls = np.array([here.value - likelihood.value(probe) for probe in probes]) * likelihood.count
    if not (falls < 1).all() or (falls < -likelihood.count * _rounding(here.value)).any():
        return "the likelihood levels off there without a peak"
    return ""
