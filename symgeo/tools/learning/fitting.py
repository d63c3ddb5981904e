"""Maximum likelihood: scout from several starts on a sample of the rows, finish on all of them, and check the end."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from symgeo.core.assumptions import as_text, in_one_line
from symgeo.core.errors import InputError, MathError
from symgeo.core.progress import stage
from symgeo.manifold import Manifold
from symgeo.tools.learning.climb import Climb, climb
from symgeo.tools.learning.descent import Array
from symgeo.tools.learning.family import Family
from symgeo.tools.learning.likelihood import Likelihood
from symgeo.tools.learning.network import network_singularities
from symgeo.tools.learning.starts import starting_points
from symgeo.tools.learning.verdict import PROBE, SINGULAR, graininess, is_level, run_off, trouble_at, without_bound

SEARCH_ROWS, SCOUT_ROWS, FINALISTS = 200, 2000, 3
# Differences of total log-likelihood: below the first two ends are the same, above the second one is out of the race.
SAME, HOPELESS = 1e-3, 20
# A climb in many digits is slow. It takes at most this many distinct rows, and this many steps.
PRECISE_ROWS, PRECISE_STEPS = 20_000, 40
INACCURATE = "floating point does not give the log-density accurately there"


@dataclass(frozen=True)
class Fit:
    """`covariance` is the Cramér-Rao bound (nG)⁻¹ at the estimate, in the order of the coordinates.

    `assumptions` is what the metric rests on without proof. Each was checked at the estimate.
    """

    name: str
    estimate: dict[str, float]
    standard_error: dict[str, float]
    covariance: list[list[float]]
    log_likelihood: float
    rows: int
    notes: list[str]
    assumptions: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        table = pd.DataFrame({"estimate": self.estimate, "standard error": self.standard_error})
        title = f"{self.name or 'Fit'}: maximum likelihood from {self.rows} rows"
        body = table.to_string(formatters=["{:.9g}".format, "{:.4g}".format], col_space=16)
        notes = [f"Note: {note}." for note in self.notes]
        notes += in_one_line(self.assumptions)
        return "\n".join([title, "", body, "", f"log-likelihood {self.log_likelihood:.10g}", *notes])

    def json(self) -> str:
        return json.dumps({"format": 1, **asdict(self)}, ensure_ascii=False)


def fit(
    manifold: Manifold,
    data: Any,
    *,
    start: Mapping[Any, Any] | str | None = None,
    constants: Mapping[Any, Any] | str | None = None,
    columns: Mapping[Any, str] | None = None,
) -> Fit:
    """The maximum-likelihood estimate from a CSV file, a DataFrame, a mapping of columns or an array.

    Raises MathError, saying where the search ended and why, unless it found a maximum inside the domain.
    """
    family = Family(manifold, data, constants, columns)
    likelihood = Likelihood(family, family.data.values)
    with stage("maximising the likelihood"), np.errstate(all="ignore"):
        starts = _own_starts(family) if start is None else family.region.read(start)[None]
        ends = _checked(likelihood, _climbs(likelihood, starts))
    with stage("standard errors"), np.errstate(all="ignore"):
        best, axes, notes = _choose(likelihood, ends)
    covariance, named = axes.T @ axes, family.region.named
    return Fit(
        manifold.name,
        named(best.end),
        named(np.sqrt(covariance.diagonal())),
        covariance.tolist(),
        float(best.value * likelihood.count),
        likelihood.count,
        [*family.data.notes, *notes],
        list(as_text(family.information.assumptions)),
    )


def _own_starts(family: Family) -> Array:
    return starting_points(family, _sample(family.data.values, SEARCH_ROWS))


def _sample(values: Array, count: int) -> Array:
    """Seeded rows, with the extremes among them: those decide where a moving support may lie."""
    if values.shape[1] <= count:
        return values
    chosen = np.random.default_rng(0).choice(values.shape[1], count, replace=False)
    return values[:, np.unique([*chosen, *values.argmin(axis=1), *values.argmax(axis=1)])]


def _climbs(likelihood: Likelihood, starts: Array) -> list[Climb]:
    sample = Likelihood(likelihood.family, _sample(likelihood.values, SCOUT_ROWS))
    scouts = [climb(sample, start) for start in starts if np.isfinite(sample.value(start))]
    if sample.count < likelihood.count:
        # A scout that ran off may have done so only for want of rows, so it starts again.
        restarts = (scout.start if scout.trouble else scout.end for scout in _finalists(scouts, sample.count))
        scouts = [climb(likelihood, start) for start in restarts if np.isfinite(likelihood.value(start))]
    return scouts or [_unclimbed(likelihood, starts)]


def _unclimbed(likelihood: Likelihood, starts: Array) -> Climb:
    """Floating point gives no likelihood at any start. The data are to blame only if many digits give none either."""
    family, sample = likelihood.family, _sample(likelihood.values, SEARCH_ROWS)
    values = [Likelihood(family, sample, precise=True).value(start) for start in starts]
    start = starts[np.argmax(values)] if np.isfinite(values).any() else starts[-1]
    suspects = np.flatnonzero(~np.isfinite(family.log_density(start, likelihood.values)))[:PRECISE_ROWS]
    wrong = np.zeros(likelihood.count, dtype=bool)
    if not family.precise.has_constant(start):
        raise MathError(
            f"the density cannot be normalised at {family.region.describe(start)}, and no other start that was tried "
            "has a likelihood; give --start"
        )
    wrong[suspects] = ~np.isfinite(family.precise.log_density(start, likelihood.values[:, suspects]))
    if wrong.any():
        raise _impossible(family, start, wrong)
    return Climb(start, start, -np.inf, INACCURATE)


def _finalists(scouts: list[Climb], count: int) -> list[Climb]:
    """The highest of the distinct maxima, and the highest scout that found none if it got further."""
    scouts = sorted(scouts, key=lambda scout: -scout.value)
    peaks: list[Climb] = []
    for scout in (scout for scout in scouts if not scout.trouble):
        if not peaks or (
            (peaks[-1].value - scout.value) * count > SAME and (peaks[0].value - scout.value) * count < HOPELESS
        ):
            peaks.append(scout)
    ahead = [scout for scout in scouts[:1] if not peaks or (scout.value - peaks[0].value) * count > SAME]
    return peaks[:FINALISTS] + ahead


def _impossible(family: Family, point: Array, wrong: Array) -> InputError:
    values = ", ".join(
        f"{x} = {value:.15g}" for x, value in zip(family.variables, family.data.values[:, wrong.argmax()])
    )
    return family.data.refusal(
        wrong,
        f"{values} is outside the support, or has no finite density, at {family.region.describe(point)} and every "
        "other start that was tried; correct or remove it, or give --start",
    )


def _checked(likelihood: Likelihood, ends: list[Climb]) -> list[Climb]:
    """The ends that can be trusted, highest first. The highest of all is looked into in many digits if it must be."""
    family = likelihood.family
    ends = sorted(ends, key=lambda end: -end.value)
    sound = [end for end in ends if np.isfinite(end.value) and family.is_accurate(end.end)]
    top = ends[0]
    if any(not end.trouble and (top.value - end.value) * likelihood.count <= SAME for end in sound):
        return sound
    if not family.log_constant.closed_form or np.unique(likelihood.values, axis=1).shape[1] > PRECISE_ROWS:
        return sound or [replace(top, trouble=top.trouble if top.on_edge else INACCURATE)]
    if unbounded := without_bound(likelihood, top.end):
        top = replace(top, trouble=unbounded)
    elif not (top.on_edge and sound and sound[0] is top):
        top = climb(Likelihood(family, likelihood.values, precise=True), top.end, PRECISE_STEPS, top.start)
    return sorted([top, *(end for end in sound if end is not ends[0])], key=lambda end: -end.value)


def _choose(likelihood: Likelihood, ends: list[Climb]) -> tuple[Climb, Array, list[str]]:
    """The highest maximum, its standard errors as axes, and a note on each thing that casts doubt on it."""
    ends = list(ends)
    for place, end in enumerate(ends):
        if end.trouble:
            continue
        axes = _standard_axes(likelihood, end.end)
        trouble = SINGULAR if axes is None else _second_opinion(likelihood, end, axes)
        if axes is not None and not trouble:
            return end, axes, _doubts(likelihood, end, axes, ends)
        # Several climbs may have ended here.
        same = [n for n in range(place, len(ends)) if (end.value - ends[n].value) * likelihood.count <= SAME]
        for number in same:
            ends[number] = replace(ends[number], trouble=trouble)
    raise _failure(likelihood, ends[0])


def _second_opinion(likelihood: Likelihood, end: Climb, axes: Array) -> str:
    """The climb judged its end by a metric in floating point, which can be far out next to an edge."""
    family = likelihood.family
    likelihood = Likelihood(family, likelihood.values, end.precise)
    here = likelihood.at(end.end)
    # The climb's own metric may have been an estimate, by which the same slope is some times shorter.
    level = family.kinked or is_level(here, axes, likelihood.count, PROBE)
    return trouble_at(likelihood, end.start, here, axes, level)


def _doubts(likelihood: Likelihood, best: Climb, axes: Array, ends: list[Climb]) -> list[str]:
    describe, count, notes = likelihood.family.region.describe, likelihood.count, []
    peaks = [end for end in ends if not end.trouble]
    if (ends[0].value - best.value) * count > SAME:
        notes.append(
            f"this maximum is local: at {describe(ends[0].end)} the likelihood is higher, but {ends[0].trouble}"
        )
    if (grain := graininess(best.end, axes)) > PROBE:
        notes.append(f"floating point places the estimate only to {grain:.1g} standard errors")
    if lower := [peak for peak in peaks if SAME < (best.value - peak.value) * count < HOPELESS]:
        gap = (best.value - lower[0].value) * count
        notes.append(f"there is another maximum at {describe(lower[0].end)}, lower by {gap:.3g} in log-likelihood")
    return notes


def _failure(likelihood: Likelihood, last: Climb) -> MathError:
    family = likelihood.family
    if last.trouble == SINGULAR and (edge := run_off(likelihood, last.start, last.end)):
        last = replace(last, trouble=edge)
    causes = "".join(f"; {cause}" for cause in network_singularities(family.model, last.end))
    return MathError(
        f"the fit did not converge. It stopped at {family.region.describe(last.end)}: {last.trouble}{causes}. "
        "Check that the family suits the data, widen the domain, hold a parameter fixed, or give --start"
    )


def _standard_axes(likelihood: Likelihood, estimate: Array) -> Array | None:
    """Rows that are orthogonal under the exact metric, each one standard error long."""
    family = likelihood.family
    try:
        axes = family.information.axes(estimate)
    except MathError as error:
        found = f"the likelihood is greatest at {family.region.describe(estimate)}"
        raise MathError(f"{found}, but there are no standard errors: {error}") from None
    return None if axes is None else axes / np.sqrt(likelihood.count)
