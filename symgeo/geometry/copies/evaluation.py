"""Numbers for the coefficients of a tensor in index notation."""

from dataclasses import replace

import sympy as sp

from symgeo.core.formula import Formula
from symgeo.core.space import Point, Space
from symgeo.geometry.copies.geometry import CopiesGeometry
from symgeo.numerics.evaluation import evaluate_formulas


def evaluate_indexed(geometry: CopiesGeometry, formula: Formula, space: Space, point: Point, digits: int) -> Formula:
    """The deltas stay. The point gives one value to an own parameter, which all copies take."""
    labels = range(len(geometry.letters))
    alike = {geometry.symbol((a, label)): geometry.coordinates[a] for a in geometry.own for label in labels}
    coefficients: dict[tuple[tuple[int, ...], sp.Expr], sp.Expr] = {}
    for block, value in formula.components.items():
        for term in sp.Add.make_args(value):
            coefficient, deltas = term.as_independent(sp.KroneckerDelta, as_Add=False)
            coefficients[block, deltas] = coefficients.get((block, deltas), 0) + coefficient.xreplace(alike)
    listed = replace(
        formula, shape=(len(coefficients),), components={(n,): c for n, c in enumerate(coefficients.values())}
    )
    numbers = evaluate_formulas([listed], space, point, digits)[0].components
    components: dict[tuple[int, ...], sp.Expr] = {}
    for n, (block, deltas) in enumerate(coefficients):
        if (n,) in numbers:
            components[block] = components.get(block, 0) + numbers[(n,)] * deltas
    return replace(formula, components=components, where=())
