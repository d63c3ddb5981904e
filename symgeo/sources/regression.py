"""y = φ(x; ξ) + ε with noise density f. The score is ∂_iφ(x)·u(ε) + v_i(ε), with u = −f′/f and v_i = ∂_i log f.

Inputs and noise are independent, so every moment of the score is a sum of products of a mean over each.
Where the noise has no parameter this leaves g_ij = E[u²]·E[∂_iφ ∂_jφ].
"""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement, product

import sympy as sp

from symgeo.algebra import Element, Field
from symgeo.errors import MathError
from symgeo.expectation import integrate
from symgeo.geometry.structure import Conditions, Structure
from symgeo.geometry.tensor import Tensor, symmetric
from symgeo.models.model import Model
from symgeo.models.regression import Regression
from symgeo.models.space import Domain
from symgeo.progress import stage
from symgeo.sources.common import field_for


class Law:
    """Means under one density. An exponential factor joins the weight, where the engine reads it as a kernel."""

    def __init__(self, title: str, density: sp.Expr, variables: Mapping[sp.Symbol, Domain], field: Field) -> None:
        self.title, self.density, self.variables, self.field = title, density, variables, field
        self.conditions: dict[sp.Rel, None] = {}

    def means(self, functions: Sequence[sp.Expr]) -> dict[sp.Expr, Element]:
        by_tilt: dict[sp.Expr, dict[sp.Expr, sp.Expr]] = {}
        for function in functions:
            tilt = sp.Mul(*(factor for factor in sp.Mul.make_args(function) if isinstance(factor, sp.exp)))
            by_tilt.setdefault(tilt, {})[function] = function / tilt
        means = {}
        with stage(f"means over the {self.title}"):
            for tilt, factors in by_tilt.items():
                results = integrate(self.density * tilt, list(factors.values()), self.variables, self.field)
                means |= {function: result.value for function, result in zip(factors, results)}
                self.conditions |= dict.fromkeys(condition for result in results for condition in result.conditions)
        return means

    def require_unit_mass(self) -> None:
        mass = self.means([sp.S.One])[sp.S.One]
        if not (mass - 1).vanishes():
            raise MathError(f"the density of the {self.title} is not normalised: its mass is {mass.to_sympy()}, not 1")


def structure(model: Model) -> Structure:
    source, coordinates = model.source, model.space.coordinates
    assert isinstance(source, Regression)
    field = field_for(model, [])
    inputs = Law("inputs", source.input_law, source.inputs, field)
    noise = Law("noise", source.noise, {source.response: Domain()}, field)
    inputs.require_unit_mass()
    noise.require_unit_mass()
    log_noise = sp.expand_log(sp.log(source.noise), force=True)
    # Each score as its terms, each term a function of the inputs times a function of the noise.
    terms = [[(source.mean.diff(c), -log_noise.diff(source.response)), (sp.S.One, log_noise.diff(c))] for c in coordinates]
    scores = [[term for term in score if 0 not in term] for score in terms]

    def moments(order: int) -> tuple[Tensor, Conditions]:
        expanded = {
            index: [tuple(sp.Mul(*side) for side in zip(*choice)) for choice in product(*(scores[i] for i in index))]
            for index in combinations_with_replacement(range(len(scores)), order)
        }
        pairs = [pair for pairs in expanded.values() for pair in pairs]
        over_noise = noise.means([e for _, e in pairs])
        over_inputs = inputs.means([x for x, e in pairs if over_noise[e]])

        def component(*index: int) -> Element:
            return field.dot((over_inputs[x], over_noise[e]) for x, e in expanded[index] if over_noise[e])

        return Tensor.build(field, symmetric(len(scores), order), component), (*noise.conditions, *inputs.conditions)

    return Structure(field, *moments(2), cubic=lambda: moments(3))
