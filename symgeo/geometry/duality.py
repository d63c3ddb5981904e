"""The two flat charts of an exponential family, and the Legendre transform between them."""

from dataclasses import asdict, dataclass, replace

import sympy as sp

from symgeo.core.errors import MathError
from symgeo.core.formula import Formula
from symgeo.core.writing.notation import Labelled
from symgeo.geometry.geometry import Geometry
from symgeo.geometry.structure import as_formula
from symgeo.geometry.tensor import Tensor
from symgeo.reports.section import Equation, Section, Sentence


@dataclass(frozen=True)
class DualCharts:
    """In the declared coordinates: natural θ, expectation η = ∂ψ/∂θ, the potential ψ and its dual φ = θ·η − ψ."""

    natural: tuple[sp.Expr, ...]
    expectation: tuple[sp.Expr, ...]
    potential: sp.Expr
    dual_potential: sp.Expr

    @classmethod
    def of(cls, formula: Formula) -> "DualCharts":
        *coordinates, potential, dual_potential = formula.to_sympy()
        n = len(coordinates) // 2
        return cls(tuple(coordinates[:n]), tuple(coordinates[n:]), potential, dual_potential)


def dual_coordinates(geometry: Geometry) -> Formula:
    """θ, η, ψ and φ, one after another."""
    structure = geometry.structure
    if structure.dual_coordinates is None:
        raise MathError("natural and expectation coordinates belong to a full exponential family, and this is not one")
    dual = structure.dual_coordinates()
    legendre = geometry.field.dot(zip(dual.natural, dual.expectation)) - dual.potential
    values = [*dual.natural, *dual.expectation, dual.potential, legendre]
    tensor = Tensor(geometry.field, {(n,): value for n, value in enumerate(values)})
    return as_formula((len(values),), tensor, structure.conditions)


def dual_section(formula: Formula) -> Section:
    charts = DualCharts.of(replace(formula, where=()))
    items: list[Sentence | Equation] = []
    for n, value in enumerate(charts.natural, 1):
        items.append(Equation(Labelled("θ", upper=[sp.Integer(n)]), value, "Natural coordinates:" * (n == 1)))
    for n, value in enumerate(charts.expectation, 1):
        items.append(Equation(Labelled("η", lower=[sp.Integer(n)]), value, "Expectation coordinates:" * (n == 1)))
    items.append(Equation(Labelled("Ψ"), charts.potential, "The potential, whose gradient by the first is the second:"))
    items.append(Equation(Labelled("Φ"), charts.dual_potential, "The dual potential, its Legendre transform:"))
    items += [Equation(symbol, definition, "where" * (n == 0)) for n, (symbol, definition) in enumerate(formula.where)]
    value = asdict(charts) | {"where": formula.where, "conditions": formula.conditions}
    return Section("dual_coordinates", "Dual coordinates", tuple(items), value)
