"""Connections and curvature from g and T as forms.

Each tensor has its lower slots X, Y, Z in the order of its docstring, and C for its upper one.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import product

from symgeo.algebra import Element
from symgeo.algebra.linear import row_reduce
from symgeo.core.errors import MathError
from symgeo.core.formula import Conditional, Conditions
from symgeo.geometry.matrices.calculus import Calculus
from symgeo.geometry.matrices.forms import MATRIX, Form, Term, Word


@dataclass(frozen=True)
class MatrixStructure:
    """`metric` is g(X, Y). `cubic` gives T(X, Y, Z), and `route` says in a sentence how they are derived."""

    calculus: Calculus
    metric: Conditional[Form]
    cubic: Callable[[], Conditional[Form]]
    route: str = ""


class MatrixGeometry:
    def __init__(self, structure: MatrixStructure) -> None:
        self.structure, self.calculus, self.metric = structure, structure.calculus, structure.metric.value
        self.field, self._cubic = self.metric.field, cache(structure.cubic)
        self.connection, self.riemann = cache(self._connection), cache(self._riemann)

    @property
    def cubic(self) -> Form:
        return self._cubic().value

    def conditions(self, with_cubic: bool) -> Conditions:
        return (self._cubic() if with_cubic else self.structure.metric).conditions

    @cached_property
    def inverse_metric(self) -> Form:
        """g⁻¹(C, D). It is sought among the terms of g with their matrices inverted, and proved by its equation."""
        field, candidates = self.metric.field, [self.metric.of(*term) for term in self._dual_terms()]
        columns = [(form * self.metric).contracted("D", "Y") for form in candidates] + [self.calculus.pairing("C", "X")]
        terms = dict.fromkeys(term for column in columns for term in column.terms)
        rows = row_reduce(
            [[column.terms.get(t, field.zero) for column in columns] for t in terms], len(candidates)
        ).rows
        inverse = sum((candidates[k] * row[-1] for k, row in rows.items()), self.calculus.zero)
        if (inverse * self.metric).contracted("D", "Y") - columns[-1]:
            raise MathError("the metric is singular, or has no inverse in its own kind of term; give the size a value")
        return inverse

    def _dual_terms(self) -> Iterator[Term]:
        """Those of g itself, and every product of two factors that hold one slot each."""
        duals = [tuple(map(_dual, term)) for term in self.metric.renamed({"X": "C", "Y": "D"}).terms]
        halves = [{word for term in duals for word in term if _slots(word) == {slot}} for slot in "CD"]
        terms = [*duals, *product(*map(sorted, halves))]
        yield from dict.fromkeys(tuple(sorted(term)) for term in terms)

    def _connection(self, alpha: Element) -> Form:
        """Γ(C; X, Y), by Koszul's formula for constant fields."""
        slope = self.calculus.derivative(self.metric, "Z")
        koszul = slope.renamed({"X": "Z", "Z": "X"}) + slope.renamed({"Y": "Z", "Z": "Y"}) - slope
        lowered = koszul - self.cubic * alpha if alpha else koszul
        return (self.inverse_metric * lowered).contracted("D", "Z") * Fraction(1, 2)

    def _riemann(self, alpha: Element) -> Form:
        """R(C; Z, X, Y) = C(∇_X ∇_Y Z − ∇_Y ∇_X Z)."""
        gamma = self.connection(alpha)
        inner = gamma.renamed({"X": "Y", "Y": "Z"})
        twice = (gamma.renamed({"Y": "U"}) * inner.renamed({"C": "V"})).contracted("U", "V")
        half = self.calculus.derivative(inner, "X") + twice
        return half - half.renamed({"X": "Y", "Y": "X"})

    def ricci(self, alpha: Element) -> Form:
        """Ric(X, Y), the trace of U ↦ R(U, Y) X."""
        return self.riemann(alpha).contracted("C", "X").renamed({"Z": "X"})

    def scalar_curvature(self, alpha: Element) -> Element:
        return (self.inverse_metric * self.ricci(alpha)).contracted("C", "X").contracted("D", "Y").value


def _dual(word: Word) -> Word:
    return tuple(letter.inverse if letter.rank == MATRIX and not letter.slot else letter for letter in word)


def _slots(word: Word) -> set[str]:
    return {letter.slot for letter in word if letter.slot}
