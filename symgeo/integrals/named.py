"""The one kind of named integral: a generator of the field, whose derivatives are integrals of the same family."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from functools import cache
from typing import Generic, TypeVar

import sympy as sp

from symgeo.algebra import Element, Field

Member = TypeVar("Member", bound=Hashable)


class IntegralFamily(ABC, Generic[Member]):
    """Integrals that differentiation leads to one another. `family[member]` is always the same element of `target`."""

    def __init__(self, target: Field) -> None:
        self.target = target
        self._values: dict[Member, Element] = {}

    def __getitem__(self, member: Member) -> Element:
        if member not in self._values:
            self._values[member] = self.value(member)
        return self._values[member]

    @abstractmethod
    def value(self, member: Member) -> Element:
        """A closed form, or else what `named` gives."""

    @abstractmethod
    def derivative(self, member: Member, parameter: sp.Symbol) -> Element:
        """In terms of the family's members."""

    def named(
        self,
        member: Member,
        name: str,
        definition: Callable[[], sp.Expr],
        symbols: frozenset[sp.Symbol],
        known: Element | None = None,
    ) -> Element:
        """The member as its `known` part plus a new name for the rest, which depends on `symbols`."""
        known = known or self.target.zero

        def derivative(parameter: sp.Symbol) -> Element:
            return self.derivative(member, parameter) - known.diff(parameter)

        return known + self.target.names.define(name, cache(definition), symbols, derivative)
