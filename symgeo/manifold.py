"""The object that users hold: a declared family whose geometry is computed when first asked for."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import sympy as sp

from symgeo.core.errors import InputError
from symgeo.core.formula import Formula
from symgeo.core.quantities import QUANTITIES, STANDARD, TOPICS
from symgeo.core.space import Point
from symgeo.families.model import Metric, Model
from symgeo.families.models.copies import Copies, refusal
from symgeo.families.models.pullback import written_in

if TYPE_CHECKING:
    from symgeo.geometry.copies.geometry import CopiesGeometry
    from symgeo.geometry.duality import DualCharts
    from symgeo.geometry.geometry import Geometry
    from symgeo.geometry.recognition.facts import Recognition
    from symgeo.geometry.singular import SingularLocus
    from symgeo.reports.report import Report
    from symgeo.reports.section import Section


class Manifold:
    """A statistical or Riemannian manifold. Make one with `symgeo.load` or a `symgeo.from_...` function."""

    def __init__(self, model: Model) -> None:
        # To everything but the derivation, a density in new coordinates is just another density.
        self._declared, self._model = model, written_in(model)
        self._formulas: dict[tuple[str, sp.Expr | None], Formula] = {}

    @cached_property
    def _geometry(self) -> "Geometry":
        from symgeo.families.derivation import derive_structure
        from symgeo.geometry.geometry import Geometry

        if isinstance(source := self._model.source, Copies):
            raise refusal(source.count, "this needs a fixed number of coordinates")
        return Geometry(derive_structure(self._declared))

    @cached_property
    def _copies(self) -> "CopiesGeometry":
        from symgeo.geometry.copies.geometry import CopiesGeometry

        return CopiesGeometry.of(self._model)

    @property
    def _has_symbolic_size(self) -> bool:
        return isinstance(self._model.source, Copies)

    @property
    def _indexed(self) -> tuple[str, ...]:
        """The names that a report gets as sections, and not as formulas."""
        tensors = (name for name, quantity in QUANTITIES.items() if quantity.indices and self._has_symbolic_size)
        return (*tensors, *TOPICS)

    def __getstate__(self) -> dict[str, Any]:
        # FLINT's polynomials do not pickle. Finished formulas travel; the rest is derived again on demand.
        return {"_declared": self._declared, "_model": self._model, "_formulas": self._formulas}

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
        from symgeo.families.reading.values import exact_value, quantity_name

        quantity = quantity_name(quantity)
        if quantity not in QUANTITIES:
            raise InputError(f"{quantity} is not a single tensor; read it as the attribute `manifold.{quantity}`")
        if QUANTITIES[quantity].needs_cubic and isinstance(self._model.source, Metric):
            raise InputError(f"a bare metric has no {quantity}; declare a density or a potential to get one")
        alpha = self.alpha if alpha is None else exact_value(alpha)
        alpha = alpha if quantity.startswith("alpha_") else None
        if (quantity, alpha) not in self._formulas:
            self._formulas[quantity, alpha] = self._derived(quantity, alpha)
        return self._formulas[quantity, alpha]

    def _derived(self, quantity: str, alpha: sp.Expr | None) -> Formula:
        if quantity == "sectional_curvature":
            from symgeo.geometry.sectional import coordinate_planes

            return coordinate_planes(self._geometry)
        if quantity == "efron_curvature":
            from symgeo.families.efron import efron_curvature

            return efron_curvature(self._model, self._geometry)
        if quantity == "alpha_embedding_curvature":
            from symgeo.families.embedding import embedding_curvature

            return embedding_curvature(self._declared, alpha)
        if self._has_symbolic_size:
            from symgeo.geometry.copies.notation import indexed_formula

            return indexed_formula(self._copies, quantity, alpha)
        return self._geometry.formula(quantity, alpha)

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

    @cached_property
    def efron_curvature(self) -> sp.Expr:
        """Efron's statistical curvature γ², which is zero just for exponential families."""
        return self.formula("efron_curvature").to_sympy()

    def sectional_curvature(self, u: Any, v: Any) -> sp.Expr:
        """The curvature of the plane of two tangent vectors. Each is a coordinate, or a list of components."""
        from symgeo.families.reading.values import tangent_vector
        from symgeo.geometry.sectional import sectional_curvature

        space = self._model.space
        return sectional_curvature(self._geometry, tangent_vector(u, space), tangent_vector(v, space)).to_sympy()

    @cached_property
    def dual_coordinates(self) -> "DualCharts":
        """The natural and the expectation coordinates of a full exponential family, with the two potentials."""
        from symgeo.geometry.duality import DualCharts, dual_coordinates

        return DualCharts.of(dual_coordinates(self._geometry))

    @cached_property
    def recognition(self) -> "Recognition":
        """Whether it is flat, of constant curvature, Einstein or a product, and which α-connections are flat."""
        from symgeo.geometry.recognition.curvature import CopiesCurvature, FixedCurvature
        from symgeo.geometry.recognition.facts import recognise

        if self._has_symbolic_size:
            return recognise(CopiesCurvature(self._copies, self.alpha))
        return recognise(FixedCurvature(self._geometry))

    @cached_property
    def singular_locus(self) -> "SingularLocus":
        """Where the scalar curvature diverges, as `equations`, and the `other` factors of its denominator."""
        from symgeo.geometry.singular import zero_sets

        scalar = self.formula("scalar_curvature")
        locus = zero_sets(scalar, self._model.space)
        return replace(locus, other=tuple(replace(scalar, components={(): f}).to_sympy() for f in locus.other))

    def pullback(
        self,
        substitute: Mapping[Any, Any],
        parameters: Any,
        *,
        constants: Any = (),
        assume: Iterable[Any] = (),
        name: str = "",
    ) -> "Manifold":
        """The family in new `parameters` or, with fewer of them, a sub-family.

        `substitute` gives old parameters as formulas in the new. One that it leaves out is listed among the new.
        """
        from symgeo.families.calls import called_model

        keys = {"family": self._declared, "substitute": substitute}
        inherited = [constant.name for constant in self.constants]
        return Manifold(called_model(keys, (), parameters, constants, assume, name, inherited))

    def connection(self, alpha: Any = None) -> "Connection":
        """The α-connection; α = 1 is the exponential one. Without a value, α stays symbolic."""
        return Connection(self, alpha)

    def conditions(self, quantity: str = "metric") -> tuple[sp.Rel, ...]:
        """What must hold, beyond the declared domains, for the quantity to exist."""
        return self.formula(quantity).conditions

    def evaluate(self, quantity: str, at: Mapping[Any, Any] | str, *, digits: int = 15, alpha: Any = None) -> Any:
        """The quantity at a point, as SymPy floats that are right to `digits`."""
        from symgeo.families.reading.values import read_point

        return self._evaluated(self.formula(quantity, alpha), read_point(at, self._model.space), digits).to_sympy()

    def _evaluated(self, formula: Formula, point: Point, digits: int) -> Formula:
        from symgeo.numerics.evaluation import evaluate_formulas

        if self._has_symbolic_size:
            from symgeo.geometry.copies.evaluation import evaluate_indexed

            return evaluate_indexed(self._copies, formula, self._model.space, point, digits)
        return evaluate_formulas([formula], self._model.space, point, digits)[0]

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
        from symgeo.reports import render
        from symgeo.reports.report import code_report

        return render([code_report(self)], "python")

    def _sections(self, only: Sequence[str] | None, report: "Report | None" = None) -> list["Section"]:
        from symgeo.reports.report import Report
        from symgeo.reports.topics.selection import sections

        return list(sections(self, only, report or Report(self._model)))

    def _repr_latex_(self) -> str:
        return self._render("notebook", ["metric"], {})

    def _render(self, format: str, only: Iterable[str] | None, options: dict[str, Any]) -> str:
        from symgeo.reports import render
        from symgeo.reports.report import build_report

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

    @cached_property
    def embedding_curvature(self) -> sp.Expr:
        """For a sub-family, the squared length of its second fundamental form in the family that it was cut from."""
        return self._manifold.formula("alpha_embedding_curvature", self.alpha).to_sympy()
