"""What recognition compares, read from tensors in matrix notation: the coefficient of each word."""

from collections.abc import Iterator, Sequence

import sympy as sp

from symgeo.algebra import Element
from symgeo.geometry.matrices.forms import MATRIX, VECTOR, Form
from symgeo.geometry.matrices.geometry import MatrixGeometry
from symgeo.geometry.recognition.curvature import Pairs


class FormCurvature:
    """Distinct words are independent for a large size, so a fact is one that holds for every size."""

    dually_flat = False

    def __init__(self, geometry: MatrixGeometry, coordinates: Sequence[sp.Symbol]) -> None:
        self.geometry, self.structure, self.field = geometry, geometry.structure, geometry.field
        self.coordinates, size = coordinates, geometry.calculus.size
        counts = {VECTOR: size, MATRIX: size * (size + 1) / 2}
        self.dimension = self.field.sum(counts.get(p.rank, self.field.one) for p in geometry.calculus.parameters)

    def scalar(self) -> Element:
        return self.geometry.scalar_curvature(self.field.zero)

    def ricci_and_metric(self) -> Pairs:
        return _side_by_side(self.geometry.ricci(self.field.zero), self.geometry.metric)

    def riemann_and_unit_sphere(self) -> Pairs:
        half = self.geometry.calculus.pairing("C", "X") * self.geometry.metric.renamed({"X": "Z"})
        return _side_by_side(self._riemann(0), half - half.renamed({"X": "Y", "Y": "X"}))

    def odd_part(self) -> Iterator[Element]:
        return iter((self._riemann(1) - self._riemann(-1)).terms.values())

    def even_parts(self) -> Pairs:
        """Where the odd part vanishes."""
        return _side_by_side(self._riemann(0), self._riemann(1) - self._riemann(0))

    def factors(self) -> tuple[tuple[sp.Symbol, ...], ...]:
        """The finest groups of parameters such that the metric is a sum of one metric on each group."""
        group = {p.name: {p.name} for p in self.coordinates}
        for term, weight in self.geometry.metric.terms.items():
            names = {letter.name for word in term for letter in word} | {symbol.name for symbol in weight.symbols}
            joined = set().union(*(group[name] for name in names & group.keys()))
            group |= dict.fromkeys(joined, joined)
        return tuple(dict.fromkeys(tuple(p for p in self.coordinates if p.name in names) for names in group.values()))

    def _riemann(self, alpha: int) -> Form:
        return self.geometry.riemann(self.field(alpha))


def _side_by_side(first: Form, second: Form) -> Pairs:
    zero = first.field.zero
    return ((first.terms.get(term, zero), second.terms.get(term, zero)) for term in first.terms | second.terms)
