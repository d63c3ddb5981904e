"""A declared family, compiled for one data set: log-density, score and metric in floating point."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import sympy as sp

from symgeo.core.formula import Formula
from symgeo.manifold import Manifold
from symgeo.numerics.doubles.compiled import compile_stacked
from symgeo.numerics.doubles.normaliser import Quadrature
from symgeo.numerics.doubles.stable import slope, with_stable_logs, with_zero_log_zero
from symgeo.numerics.logarithms import expanded_log
from symgeo.tools.learning.descent import Array
from symgeo.tools.learning.information import Averaged, Derived
from symgeo.tools.learning.observations import density_to_fit, read_observations
from symgeo.tools.learning.precise import PreciseDensity
from symgeo.tools.learning.region import Region

KINKS = (sp.Abs, sp.sign, sp.Max, sp.Min, sp.Heaviside, sp.core.relational.Relational)
CHECKED_ROWS, LARGEST_ERROR = 5, 1e-8


class Family:
    def __init__(self, manifold: Manifold, data: Any, constants: Any, columns: Mapping[Any, str] | None) -> None:
        self.model, self.region = manifold._model, Region(manifold._model.space, constants)
        density = density_to_fit(self.model, self.region.constants)
        self.data = read_observations(data, density, columns)
        noisy = self.model.source.noise_about_mean(self.model.space)
        inputs = self.data.values[:-1]
        self.information = Averaged(noisy, self.region, inputs) if noisy else Derived(manifold, self.region)
        theta, self.variables = self.region.coordinates, list(density.variables)
        self.log_constant = manifold._geometry.structure.log_normalizer() if density.normalize else Formula((), {})
        self.quadrature = None if self.log_constant.closed_form else Quadrature(density.variables, self.data.values)
        log_kernel = log = expanded_log(density.formula, {**self.region.space.domains, **density.variables})
        if not self.quadrature:
            log -= self.log_constant.to_sympy().xreplace(self.region.constants)
        self.kinked = any(kink.has(*theta) and kink.has(*self.variables) for kink in log.atoms(*KINKS))
        log = with_stable_logs(log)
        scores = [slope(log, coordinate) for coordinate in theta]
        log = with_zero_log_zero(log, density.variables)
        bounds = [bound for x, domain in density.variables.items() for bound in domain.inequalities(x)]
        moving = [bound for bound in bounds if bound.has(*theta)]
        self.moving = bool(moving) or self.kinked
        self._log = compile_stacked([log, *moving], theta, self.variables)
        self._log_and_scores = compile_stacked([log, *scores, *moving], theta, self.variables)
        self._terms = compile_stacked([sp.Add(*map(_magnitude, sp.Add.make_args(log)))], theta, self.variables)
        self._checked = self.data.values[:, :: -(-len(self.data) // CHECKED_ROWS)]
        self.precise = PreciseDensity(
            log_kernel, self.log_constant, moving, self.variables, self.model.space, self.region, self.kinked
        )

    def log_density(self, point: Array, values: Array) -> Array:
        """ℓ for each column of `values`; −∞ or NaN where that is impossible."""
        logs, *within = self._log(point, *values)
        if self.quadrature:
            logs -= self.quadrature.log_mass(self._log(point, *self.quadrature.nodes)[0])[..., None]
        return np.where(np.all(within, axis=0), logs, -np.inf) if within else logs

    def log_density_and_scores(self, point: Array, values: Array) -> tuple[Array, Array]:
        (logs,), scores, within = np.split(self._log_and_scores(point, *values), [1, 1 + len(point)])
        if self.quadrature:
            at_nodes = self._log_and_scores(point, *self.quadrature.nodes)
            logs -= self.quadrature.log_mass(at_nodes[0])
            scores -= self.quadrature.mean(at_nodes[0], at_nodes[1:])[:, None]
        if self.kinked:
            scores[np.isnan(scores)] = 0  # 0·log 0, for a row that sits on the kink
        return np.where(within.all(axis=0), logs, -np.inf), scores

    def rounding(self, point: Array) -> float:
        """The error of ℓ that comes from the cancelling of its terms."""
        size = self._terms(point, *self._checked[:, :1]).item()
        return float(4 * np.spacing(size)) if np.isfinite(size) else 0.0

    def is_accurate(self, point: Array) -> bool:
        """Whether floating point gives the log-density here. Far out in the domain, rounding can fake a maximum."""
        logs = self.precise.log_density(point, self._checked)
        error = np.abs(self.log_density(point, self._checked) - logs)
        return bool((error < LARGEST_ERROR * (10 + np.abs(logs))).all())


def _magnitude(term: sp.Expr) -> sp.Expr:
    return sp.Abs(term, evaluate=False)
