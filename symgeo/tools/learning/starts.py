"""Starting points for any family: a seeded search among values that the data suggest.

Nothing tells a location from a rate or a shape, so each parameter tries every kind of value and the likelihood picks.
"""

import numpy as np

from symgeo.core.space import Domain
from symgeo.numerics.points import sample_points
from symgeo.tools.learning.descent import Array
from symgeo.tools.learning.family import Family

SEARCHES, PROPOSALS, MOST_ROUNDS = 12, 48, 16
# The log-likelihood of an impossible row: the search first makes every row possible, and then makes them likely.
IMPOSSIBLE = -1e200


def starting_points(family: Family, values: Array) -> Array:
    """The ends of several independent searches. Some are short, so that not all of them follow the same ridge."""
    rng, space = np.random.default_rng(0), family.region.space
    pools = np.array([_within(domain, _suggested(values, rng), rng) for domain in space.parameters.values()])
    points = np.array([[float(point[c]) for c in space.coordinates] for point in sample_points(space, SEARCHES)])
    if family.region.covariates:
        # A coefficient of 0 suits a covariate in any units, which no guess does.
        free = np.array([domain == Domain() for domain in space.parameters.values()])
        pools[free, ::2] = 0
        level = np.where(free, 0, points)
        points[::2] = np.where(family.region.contains(level)[:, None], level, points)[::2]
    return np.array([_search(family, values, point, pools, number, rng) for number, point in enumerate(points)])


def _search(family: Family, values: Array, point: Array, pools: Array, number: int, rng: np.random.Generator) -> Array:
    size = len(point)
    for finished in range(MOST_ROUNDS * 4):
        drawn = pools[np.arange(size), rng.integers(pools.shape[1], size=(PROPOSALS, size))]
        changed = rng.random((PROPOSALS, size)) < rng.uniform(0.5 / size, 1, (PROPOSALS, 1))
        proposals = np.vstack([point, np.where(changed, drawn, point)])
        proposals = proposals[family.region.contains(proposals)]
        logs = family.log_density(proposals[:, None, :], values)
        merits = np.where(np.isfinite(logs), np.maximum(logs, IMPOSSIBLE / 1e9), IMPOSSIBLE).mean(axis=-1)
        point = proposals[merits.argmax()]
        if finished >= MOST_ROUNDS * number // SEARCHES and merits.max() > IMPOSSIBLE / 1e8:
            break
    return point


def _suggested(values: Array, rng: np.random.Generator, count: int = 400) -> Array:
    """Numbers near one, and the places, spreads and rates of the data and of their logarithms."""

    def near_one(decades: float) -> Array:
        return 10 ** rng.normal(0, decades, count)

    kinds = []
    for column in values:
        logs = np.log(np.abs(column[column != 0])) if column.any() else column
        for sample, share in ((column, 1), (logs, 3)):
            low, middle, high = np.quantile(sample, [0.25, 0.5, 0.75])
            spread = (high - low) or sample.std() or 1.0
            size = abs(middle) or spread
            places = [middle + spread * rng.normal(0, 0.5, count), rng.choice(sample, count), size * near_one(0.2)]
            edges = [sample.min() - spread * near_one(0.7), sample.max() + spread * near_one(0.7)]
            scales = [spread**power * near_one(0.3) for power in (1, 1, 2, -1, -2)]
            ratios = [near_one(0.3) / size, size / spread * near_one(0.3), np.log(spread * near_one(0.3))]
            kinds += [kind[::share] for kind in places + edges + scales + ratios]
    from_data = np.concatenate(kinds)
    plain = rng.choice(np.concatenate([near_one(0.5), -near_one(0.5), near_one(0.5) / 5]), len(from_data) // 2)
    return np.concatenate([from_data, -from_data[::8], plain])


def _within(domain: Domain, numbers: Array, rng: np.random.Generator) -> Array:
    """Numbers outside the fixed bounds become distances from a bound."""
    lower = float(domain.lower) if domain.lower.is_number else -np.inf
    upper = float(domain.upper) if domain.upper.is_number else np.inf
    if np.isfinite([lower, upper]).all():
        moved = rng.uniform(lower, upper, len(numbers))
    else:
        moved = lower + np.abs(numbers) if np.isfinite(lower) else upper - np.abs(numbers)
    return np.where((lower < numbers) & (numbers < upper), numbers, moved)
