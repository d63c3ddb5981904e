"""Derivatives of forms along constant fields, in a space of scalar, vector and symmetric matrix parameters."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import sympy as sp

from symgeo.algebra import Element
from symgeo.geometry.matrices.forms import MATRIX, SCALAR, Form, Letter, Word


@dataclass(frozen=True)
class Calculus:
    """The scalar parameters are symbols of the field. `arrays` are the others."""

    size: Element
    scalars: Mapping[str, sp.Symbol]
    arrays: tuple[Letter, ...]

    @property
    def zero(self) -> Form:
        return Form(self.size)

    @property
    def parameters(self) -> list[Letter]:
        return [*(Letter(name, SCALAR) for name in self.scalars), *self.arrays]

    def pairing(self, first: str, second: str) -> Form:
        """The Kronecker delta."""
        pairs = ((letter._replace(slot=first), letter._replace(slot=second)) for letter in self.parameters)
        return self.zero.like((((a,), (b,)) if a.rank == SCALAR else ((a, b),), self.size.field.one) for a, b in pairs)

    def change(self, letter: Letter, slot: str) -> Iterator[tuple[Word, int]]:
        """The derivative of one letter, as words with their signs."""
        if not letter.slot and letter._replace(power=1) in self.arrays:
            step = letter._replace(slot=slot, power=1)
            yield ((letter, step, letter), -1) if letter.rank == MATRIX and letter.power < 0 else ((step,), 1)

    def derivative(self, form: Form, slot: str) -> Form:
        by_scalars = (
            ((*term, (Letter(name, SCALAR, slot),)), coefficient.diff(symbol))
            for term, coefficient in form.terms.items()
            for name, symbol in self.scalars.items()
        )
        return form.varied(lambda letter: self.change(letter, slot)) + form.like(by_scalars)
