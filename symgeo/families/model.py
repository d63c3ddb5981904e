"""A declared family: its source, the space of its parameters and what the user said about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import sympy as sp

from symgeo.core.formula import Index
from symgeo.core.names import unused_name
from symgeo.core.space import Domain, Space


class Source:
    """What the geometry is derived from. Formulas have the user's abbreviations written in."""


@dataclass(frozen=True)
class Density(Source):
    """A density or mass function. The bounds of a variable may use the variables before it."""

    formula: sp.Expr
    variables: Mapping[sp.Symbol, Domain]
    normalize: bool = False


@dataclass(frozen=True)
class Probabilities(Source):
    outcomes: tuple[sp.Expr, ...]
    normalize: bool = False


@dataclass(frozen=True)
class Potential(Source):
    """The log-partition function of an exponential family in its natural parameters."""

    formula: sp.Expr


@dataclass(frozen=True)
class Metric(Source):
    matrix: sp.ImmutableMatrix


@dataclass(frozen=True)
class Model:
    """`abbreviations` keeps the user's `where`, written out, for printing; `claims` keeps `expect`, for `verify`."""

    source: Source
    space: Space
    name: str = ""
    description: str = ""
    reference: str = ""
    abbreviations: tuple[tuple[sp.Symbol, sp.Expr], ...] = ()
    claims: Mapping[str, Mapping[Index, sp.Expr]] = field(default_factory=dict)

    @property
    def alpha(self) -> sp.Symbol:
        """The symbol for α, named apart from everything declared."""
        return sp.Symbol(unused_name("alpha", self.names | ({"alpha"} if "α" in self.names else set())), real=True)

    @property
    def names(self) -> set[str]:
        variables = getattr(self.source, "variables", ())
        return {symbol.name for symbol in [*self.space.domains, *variables, *dict(self.abbreviations)]}
