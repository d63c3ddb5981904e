"""The object that users hold: a declared family whose geometry is computed when first asked for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import sympy as sp

from symgeo.errors import InputError
from symgeo.formula import Formula
from symgeo.models.model import Metric, Model
from symgeo.quantities import QUANTITIES, STANDARD

if TYPE_CHECKING:
    from symgeo.geometry.geometry import Geometry


class Manifold:
    """A statistical or Riemannian manifold. Make one with `symgeo.load` or a `symgeo.from_...` function."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._formulas: dict[tuple[str, sp.Expr | None], Formula] = {}

    @cached_property
    def _geometry(self) -> "Geometry":
        from symgeo.derivation import derive_structure
        from symgeo.geometry.geometry import Geometry

        return Geometry(derive_structure(self._model))

    def __getstate__(self) -> dict[str, Any]:
        # FLINT's polynomials do not pickle. Finished formulas travel; the rest is derived again on demand.
        return {"_model": self._model, "_formulas": self._formulas}

    def __repr__(self) -> str:
        return f"Manifold({self.name!r}, coordinates={self.coordinates})"

    @property
    def name(self) -> str:
        return self._model.name

    @property
    def coordinates(self) -> tuple[sp.Symbol, ...]:
        return self._model.space.coordinates

    @property
    def constants(self) -> tuple[sp.Symbol, ...]:
        return tuple(self._model.space.constants)

    @property
    def alpha(self) -> sp.Symbol:
        """The symbol that stands for α."""
        return self._model.alpha

    @property
    def quantities(self) -> tuple[str, ...]:
        """The names of what is printed by default."""
        bare = isinstance(self._model.source, Metric)
        return tuple(name for name in STANDARD if not (bare and QUANTITIES[name].needs_cubic))

    def formula(self, quantity: str, alpha: Any = None) -> Formula:
        """A quantity with its abbreviations and its conditions. α stays symbolic unless it is given."""
        from symgeo.reading.values import exact_value, quantity_name

        quantity = quantity_name(quantity)
        if QUANTITIES[quantity].needs_cubic and isinstance(self._model.source, Metric):
            raise InputError(f"a bare metric has no {quantity}; declare a density or a potential to get one")
        if quantity.startswith("alpha_"):
            alpha = self.alpha if alpha is None else exact_value(alpha)
        else:
            alpha = None
        if (quantity, alpha) not in self._formulas:
            self._formulas[quantity, alpha] = self._geometry.formula(quantity, alpha)
        return self._formulas[quantity, alpha]

    @cached_property
    def metric(self) -> sp.ImmutableMatrix:
        """g_ij = E[∂_iℓ ∂_jℓ]."""
        return self.formula("metric").to_sympy()

    @cached_property
    def inverse_metric(self) -> sp.ImmutableMatrix:
        """g^ij."""
        return self.formula("inverse_metric").to_sympy()

    @cached_property
    def volume_element(self) -> sp.Expr:
        """√|det g|, the Jeffreys prior up to its constant."""
        return self.formula("volume_element").to_sympy()

    @cached_property
    def amari_chentsov(self) -> sp.ImmutableDenseNDimArray:
        """T_ijk = E[∂_iℓ ∂_jℓ ∂_kℓ]."""
        return self.formula("amari_chentsov").to_sympy()

    @cached_property
    def christoffel(self) -> sp.ImmutableDenseNDimArray:
        """Γ^k_ij of the Levi-Civita connection, at [k, i, j]."""
        return self.formula("christoffel").to_sympy()

    @cached_property
    def riemann(self) -> sp.ImmutableDenseNDimArray:
        """R^l_kij at [l, k, i, j]."""
        return self.formula("riemann").to_sympy()

    @cached_property
    def ricci(self) -> sp.ImmutableMatrix:
        """R_kj = R^i_kij."""
        return self.formula("ricci").to_sympy()

    @cached_property
    def scalar_curvature(self) -> sp.Expr:
        """R = g^kj R_kj. The unit sphere has R = 2."""
        return self.formula("scalar_curvature").to_sympy()

    def connection(self, alpha: Any = None) -> "Connection":
        """The α-connection; α = 1 is the exponential one. Without a value, α stays symbolic."""
        return Connection(self, alpha)

    def conditions(self, quantity: str = "metric") -> tuple[sp.Rel, ...]:
        """What must hold, beyond the declared domains, for the quantity to exist."""
        return self.formula(quantity).conditions

    def evaluate(self, quantity: str, at: Mapping[Any, Any] | str, *, digits: int = 15, alpha: Any = None) -> Any:
        """The quantity at a point, as SymPy floats that are right to `digits`."""
        from symgeo.numerics.evaluation import evaluate_formulas
        from symgeo.reading.values import read_point

        space = self._model.space
        return evaluate_formulas([self.formula(quantity, alpha)], space, read_point(at, space), digits)[0].to_sympy()

    def text(self, only: Iterable[str] | None = None, **options: Any) -> str:
        """The report as plain text. The options are `alpha`, `at` and `digits`, here and in the other formats."""
        return self._render("text", only, options)

    def markdown(self, only: Iterable[str] | None = None, **options: Any) -> str:
        return self._render("markdown", only, options)

    def json(self, only: Iterable[str] | None = None, **options: Any) -> str:
        return self._render("json", only, options)

    def latex(self, only: Iterable[str] | None = None, *, fragment: bool = False, **options: Any) -> str:
        """A complete LaTeX document, or with `fragment` the part to `\\input` into one's own."""
        return self._render("latex-fragment" if fragment else "latex", only, options)

    def python(self) -> str:
        """The source of a standalone NumPy module for the log-density, the score and the metric."""
        return self._render("python", None, {})

    def _sections(self, only: Iterable[str] | None) -> list[Any]:
        return []

    def _repr_latex_(self) -> str:
        return self._render("notebook", ["metric"], {})

    def _render(self, format: str, only: Iterable[str] | None, options: dict[str, Any]) -> str:
        from symgeo.export import render
        from symgeo.export.report import build_report

        return render([build_report(self, only, **options)], format)


@dataclass(frozen=True)
class Connection:
    """An α-connection and its curvature, with the index orders of `Manifold`."""

    _manifold: Manifold
    alpha: Any

    @cached_property
    def coefficients(self) -> sp.ImmutableDenseNDimArray:
        """Γ^k_ij − (α/2) g^kl T_lij, at [k, i, j]."""
        return self._manifold.formula("alpha_connection", self.alpha).to_sympy()

    @cached_property
    def riemann(self) -> sp.ImmutableDenseNDimArray:
        return self._manifold.formula("alpha_riemann", self.alpha).to_sympy()

    @cached_property
    def ricci(self) -> sp.ImmutableMatrix:
        return self._manifold.formula("alpha_ricci", self.alpha).to_sympy()

    @cached_property
    def scalar_curvature(self) -> sp.Expr:
        return self._manifold.formula("alpha_scalar_curvature", self.alpha).to_sympy()
