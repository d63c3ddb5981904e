"""A response that is a function of random inputs, plus noise: y = φ(x; ξ) + ε."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import sympy as sp

from symgeo.models.model import Density, Model, Source
from symgeo.models.network import Architecture
from symgeo.models.space import Domain


@dataclass(frozen=True)
class Regression(Source):
    """`mean` is φ and `input_law` is q(x). `noise` is the density of ε, written in the symbol `response`."""

    mean: sp.Expr
    inputs: Mapping[sp.Symbol, Domain]
    input_law: sp.Expr
    response: sp.Symbol
    noise: sp.Expr
    network: Architecture | None = None

    @property
    def variables(self) -> dict[sp.Symbol, Domain]:
        return {**self.inputs, self.response: Domain()}

    @property
    def conditional(self) -> sp.Expr:
        """p(y | x)."""
        return self.noise.xreplace({self.response: self.response - self.mean})

    def reference_model(self, model: Model) -> Model:
        """The same family as a joint density of the inputs and the response."""
        return replace(model, source=Density(self.input_law * self.conditional, self.variables))
