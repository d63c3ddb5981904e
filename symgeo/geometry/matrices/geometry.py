"""Connections and curvature from g and T as forms.

Each tensor has its lower slots X, Y, Z in the order of its docstring, and C for its upper one.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, cached_property
from itertools import product

from symgeo.algebra import Element
from symgeo.algebra.linear import row_reduce
from symgeo.core.errors import MathError
from symgeo.geometry.matrices.calculus import Calculus
from symgeo.geometry.matrices.forms import MATRIX, Form, Term, Word


class MatrixGeometry:
    """`metric` is g(X, Y), and `cubic` is T(X, Y, Z)."""

    def __init__(self, calculus: Calculus, metric: Form, cubic: Form) -> None:
        self.calculus, self.metric, self.cubic = calculus, metric, cubic
        self.connection, self.riemann = cache(self._connection), cache(self._riemann)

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
        yield from dict.fromkeys([*duals, *product(*map(sorted, halves))])

    def _connection(self, alpha: Element) -> Form:
        """Γ(C; X, Y), by Koszul's formula for constant fields."""
        slope = self.calculus.derivative(self.metric, "Z")
        koszul = slope.renamed({"X": "Z", "Z": "X"}) + slope.renamed({"Y": "Z", "Z": "Y"}) - slope
        return (self.inverse_metric * (koszul - self.cubic * alpha)).contracted("D", "Z") * Fraction(1, 2)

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
