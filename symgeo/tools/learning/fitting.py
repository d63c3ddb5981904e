"""Maximum likelihood: scout from several starts on a sample of the rows, finish on all of them, and check the end."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from symgeo.core.errors import InputError, MathError
from symgeo.core.progress import stage
from symgeo.manifold import Manifold
from symgeo.tools.learning.climb import Climb, climb
from symgeo.tools.learning.descent import Array, is_positive_definite
from symgeo.tools.learning.family import Family
from symgeo.tools.learning.likelihood import Likelihood
from symgeo.tools.learning.network import network_singularities
from symgeo.tools.learning.starts import starting_points

SEARCH_ROWS, SCOUT_ROWS, FINALISTS = 200, 2000, 3
# Differences of total log-likelihood: below the first two ends are the same, above the second one is out of the race.
SAME, HOPELESS = 1e-3, 20


@dataclass(frozen=True)
class Fit:
    """`covariance` is the Cramér-Rao bound (nG)⁻¹ at the estimate, in the order of the coordinates."""

    name: str
    estimate: dict[str, float]
    standard_error: dict[str, float]
    covariance: list[list[float]]
    log_likelihood: float
    rows: int
    notes: list[str]

    def __str__(self) -> str:
        table = pd.DataFrame({"estimate": self.estimate, "standard error": self.standard_error})
        title = f"{self.name or 'Fit'}: maximum likelihood from {self.rows} rows"
        body = table.to_string(formatters=["{:.9g}".format, "{:.4g}".format], col_space=16)
        notes = (f"Note: {note}." for note in self.notes)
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
        ends = sorted(_climbs(likelihood, starts), key=lambda end: -end.value)
        best, notes = _choose(family, ends)
    with stage("standard errors"):
        covariance = _covariance(family, best.end)
    named, count = family.region.named, likelihood.count
    errors = np.sqrt(covariance.diagonal())
    notes = [*family.data.notes, *notes]
    return Fit(
        manifold.name, named(best.end), named(errors), covariance.tolist(), float(best.value * count), count, notes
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
    if not scouts:
        raise _impossible(likelihood.family, starts[-1])
    return scouts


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


def _impossible(family: Family, point: Array) -> InputError:
    wrong = ~np.isfinite(family.log_density(point, family.data.values))
    values = ", ".join(
        f"{x} = {value:.15g}" for x, value in zip(family.variables, family.data.values[:, wrong.argmax()])
    )
    return family.data.refusal(
        wrong,
        f"{values} is outside the support, or has no finite density, at {family.region.describe(point)} and every "
        "other start that was tried; correct or remove it, or give --start",
    )


def _choose(family: Family, ends: list[Climb]) -> tuple[Climb, list[str]]:
    """The highest maximum, with a note on each thing that casts doubt on it."""
    describe, count = family.region.describe, len(family.data)
    sound = [end for end in ends if np.isfinite(end.value) and family.is_accurate(end.end)]
    peaks = [end for end in sound if not end.trouble]
    if not peaks:
        raise _failure(family, (sound or ends)[0])
    best, notes = peaks[0], []
    if (sound[0].value - best.value) * count > SAME:
        notes.append(
            f"this maximum is local: at {describe(sound[0].end)} the likelihood is higher, but {sound[0].trouble}"
        )
    if lower := [peak for peak in peaks if SAME < (best.value - peak.value) * count < HOPELESS]:
        gap = (best.value - lower[0].value) * count
        notes.append(f"there is another maximum at {describe(lower[0].end)}, lower by {gap:.3g} in log-likelihood")
    return best, notes


def _failure(family: Family, last: Climb) -> MathError:
    trouble = last.trouble or "floating point does not give the log-density accurately there"
    causes = "".join(f"; {cause}" for cause in network_singularities(family.model, last.end))
    return MathError(
        f"the fit did not converge. It stopped at {family.region.describe(last.end)}: {trouble}{causes}. "
        "Check that the family suits the data, widen the domain, hold a parameter fixed, or give --start"
    )


def _covariance(family: Family, estimate: Array) -> Array:
    found = f"the likelihood is greatest at {family.region.describe(estimate)}, but there are no standard errors"
    try:
        metric = family.information.exact(estimate)
    except MathError as error:
        raise MathError(f"{found}: {error}") from None
    if not is_positive_definite(metric):
        raise MathError(f"{found}: the metric is singular there, so the data do not determine every parameter")
    units = np.sqrt(np.outer(metric.diagonal(), metric.diagonal()))
    return np.linalg.inv(metric / units) / units / len(family.data)
