"""The log-density and the score in many digits, for the points at which floating point loses them."""

from collections.abc import Sequence
from functools import lru_cache

import mpmath
import numpy as np
import sympy as sp

from symgeo.core.errors import MathError
from symgeo.core.formula import Formula
from symgeo.core.space import Point, Space
from symgeo.numerics.compiled import Number, compile_mpmath
from symgeo.numerics.evaluation import evaluate_formulas
from symgeo.tools.learning.descent import Array
from symgeo.tools.learning.region import Region

DIGITS, DIGITS_WITH_INTEGRALS = 70, 10
# The score is a difference quotient over this share of each coordinate.
STEP = sp.Rational(1, 10**30)


class PreciseDensity:
    """ℓ = `log_kernel` − `log_constant`, where the inequalities of the `support` hold."""

    def __init__(
        self,
        log_kernel: sp.Expr,
        log_constant: Formula,
        support: Sequence[sp.Rel],
        variables: Sequence[sp.Symbol],
        space: Space,
        region: Region,
    ) -> None:
        self.log_constant, self.space, self.region = log_constant, space, region
        # What does not depend on the row, such as log Γ(k), is computed once for all rows.
        shared, own = log_kernel.as_independent(*variables, as_Add=True)
        self._shared = compile_mpmath([shared], region.coordinates)
        self._own = compile_mpmath([own, *support], [*region.coordinates, *variables])
        self._constant = lru_cache(maxsize=8)(self._constant_at)

    def log_density(self, point: Array, values: Array) -> Array:
        return np.array(self.logs(self.region.exact(point), values), dtype=float)

    def log_density_and_scores(self, point: Array, values: Array) -> tuple[Array, Array]:
        exact = self.region.exact(point)
        logs, scores = self.logs(exact, values), []
        for coordinate in self.region.coordinates:
            step = STEP * (abs(exact[coordinate]) or 1)
            moved = self.logs(exact | {coordinate: exact[coordinate] + step}, values)
            scores.append(np.array(moved - logs, dtype=float) / float(step))
        return np.array(logs, dtype=float), np.array(scores)

    def rounding(self, point: Array) -> float:
        return 0.0

    def has_constant(self, point: Array) -> bool:
        exact = self.region.exact(point)
        with mpmath.workdps(DIGITS):
            return bool(mpmath.isfinite(self._constant(tuple(exact[c] for c in self.region.coordinates))))

    def logs(self, point: Point, values: Array) -> Array:
        """ℓ for each column of `values`, as mpmath numbers; −∞ or NaN where that is impossible."""
        rows, places = np.unique(values, axis=1, return_inverse=True)
        coordinates = tuple(point[c] for c in self.region.coordinates)
        with mpmath.workdps(DIGITS):
            at = compile_mpmath(coordinates, [])()
            constant = self._constant(coordinates)
            logs = [self._of_row(at, row) - constant for row in rows.T]
        return np.array(logs, dtype=object)[places.ravel()]

    def _constant_at(self, coordinates: tuple[sp.Expr, ...]) -> Number:
        point = self.region.constants | dict(zip(self.region.coordinates, coordinates))
        digits = DIGITS if self.log_constant.closed_form else DIGITS_WITH_INTEGRALS
        try:
            [constant] = evaluate_formulas([self.log_constant], self.space, point, digits)
            [shared] = self._shared(*compile_mpmath(coordinates, [])())
        except (MathError, ArithmeticError, ValueError):
            return mpmath.nan
        return mpmath.mpf(constant.to_sympy()) - mpmath.re(shared)

    def _of_row(self, at: list[Number], row: Array) -> Number:
        try:
            log, *within = self._own(*at, *map(mpmath.mpf, row))
        except (ArithmeticError, ValueError, TypeError):
            return mpmath.nan
        return mpmath.re(log) if all(within) else mpmath.ninf
