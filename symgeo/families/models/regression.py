"""A response that is a function of random inputs, plus noise: y = φ(x; ξ) + ε."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import sympy as sp

from symgeo.core.errors import InputError, MathError
from symgeo.core.names import unused_name
from symgeo.core.space import Domain, Space
from symgeo.families.model import Density, Model, Source
from symgeo.families.network import Architecture

STANDARD_NORMAL = "standard normal"


@dataclass(frozen=True)
class Regression(Source):
    """`mean` is φ, and `noise` is the density of ε, written in the symbol `response`.

    `input_density` is q(x). A fit can do without it, since it averages over the inputs that were observed.
    """

    mean: sp.Expr
    inputs: Mapping[sp.Symbol, Domain]
    input_density: sp.Expr | None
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

    @property
    def input_law(self) -> Density:
        if self.input_density is None:
            raise InputError(
                "the metric of a regression depends on the law of its inputs; "
                f"give `input_density` as a formula or as `{STANDARD_NORMAL}`"
            )
        return Density(self.input_density, self.inputs)

    def check(self, space: Space) -> None:
        """Refuse what is not a sum of a mean and of noise that is independent of the inputs."""
        remedy = "declare the joint `density` of the inputs and the response instead"
        if not self.inputs:
            raise InputError("a regression needs at least one input; declare it under `variables`")
        if self.response in self.inputs or self.response.name in {symbol.name for symbol in space.domains}:
            raise InputError(
                f"the response is called {self.response}, and so is something else; give `response` a name"
            )
        if self.mean.has(self.response):
            raise InputError(f"the mean uses the response {self.response}; {remedy}")
        if self.noise.has(*self.inputs):
            raise InputError(f"the noise must not depend on the inputs; {remedy}")
        ends = [end for domain in self.inputs.values() for end in (domain.lower, domain.upper)]
        if sp.Tuple(self.input_density or 1, *ends).has(self.response, *space.coordinates):
            raise InputError(f"the law of the inputs must not depend on the parameters or the response; {remedy}")
        for switch in self.mean.atoms(sp.Rel, sp.sign, sp.Heaviside, sp.floor, sp.ceiling):
            if switch.has(*space.coordinates):
                raise MathError(
                    f"the mean may jump at {switch}, which moves with the parameters, and the family is then not "
                    "regular. Write a kink with Abs, Max or Min, and make the place of a jump a constant"
                )

    def shifted_noise(self, space: Space) -> Model:
        """The family of y for one x. Its coordinates are the mean, and then the parameters that the noise has."""
        shared = [coordinate for coordinate in space.coordinates if self.noise.has(coordinate)]
        known = {*shared, *space.constants}
        shift = sp.Symbol(unused_name("mean", {symbol.name for symbol in [*known, self.response]}), real=True)
        bounds = {s: space.parameters[s] if space.parameters[s].free_symbols <= known else Domain() for s in shared}
        cuts = tuple(cut for cut in space.assume if cut.free_symbols <= known)
        density = Density(replace(self, mean=shift).conditional, {self.response: Domain()})
        return Model(density, Space({shift: Domain(), **bounds}, space.constants, cuts))

    def reference_model(self, model: Model) -> Model:
        """The same family as a joint density of the inputs and the response."""
        return replace(model, source=Density(self.input_law.formula * self.conditional, self.variables))


def normal_density(variables: Iterable[sp.Symbol], deviation: sp.Expr = sp.S.One) -> sp.Expr:
    """Of independent variables with mean zero."""
    return sp.Mul(*(sp.exp(-(x**2) / (2 * deviation**2)) / (sp.sqrt(2 * sp.pi) * deviation) for x in variables))


def standard_inputs(inputs: Mapping[sp.Symbol, Domain]) -> sp.Expr:
    if bounded := [x for x, domain in inputs.items() if domain != Domain()]:
        raise InputError(f"{STANDARD_NORMAL} inputs are real, but {bounded[0]} is not; write out `input_density`")
    return normal_density(inputs)
