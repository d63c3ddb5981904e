"""N independent copies of one density, with N left symbolic."""

from dataclasses import dataclass, replace

import sympy as sp

from symgeo.core.errors import InputError
from symgeo.core.space import Domain, Space
from symgeo.families.model import Density, Model, Source


@dataclass(frozen=True)
class Copies(Source):
    """p = Π_i factor(x_i; own_i, shared), for i = 1, …, count.

    The model's space is that of one copy, with `count` among its constants. Each copy has its own variables and its own
    value of the parameters in `own`; the other parameters are shared.
    """

    factor: Density
    own: tuple[sp.Symbol, ...]
    count: sp.Symbol

    @property
    def variables(self) -> dict[sp.Symbol, Domain]:
        return dict(self.factor.variables)


def refusal(count: sp.Symbol, cause: str) -> InputError:
    return InputError(f"{count} cannot stay symbolic: {cause}. Give it a value, as in --set {count}=3")


def entry(symbol: sp.Symbol, label: int | str) -> sp.Symbol:
    """The symbol of one copy: mu_3 for mu."""
    return sp.Symbol(f"{symbol.name}_{label}", **symbol.assumptions0)


def explicit_model(model: Model, count: int) -> Model:
    """The ordinary density of `count` copies. An own parameter mu gives way to mu_1, mu_2, … in its place."""
    source, space = model.source, model.space
    assert isinstance(source, Copies)
    size = {source.count: sp.Integer(count)}
    copies = [size | {s: entry(s, i + 1) for s in (*source.variables, *source.own)} for i in range(count)]

    def repeated(domains: dict[sp.Symbol, Domain]) -> dict[sp.Symbol, Domain]:
        return {copy.get(s, s): domain.substituted(copy) for s, domain in domains.items() for copy in copies}

    formula = sp.Mul(*(source.factor.formula.xreplace(copy) for copy in copies))
    constants = repeated({s: domain for s, domain in space.constants.items() if s != source.count})
    assume = dict.fromkeys(relation.xreplace(copy) for relation in space.assume for copy in copies)
    return replace(
        model,
        source=Density(formula, repeated(source.variables), source.factor.normalize),
        space=Space(repeated(dict(space.parameters)), constants, tuple(r for r in assume if r is not sp.true)),
        abbreviations=(),
        claims={name: {(): claim[()].xreplace(size)} for name, claim in model.claims.items() if () in claim},
    )


def reference_model(model: Model) -> Model:
    """The fewest copies, but two at least, that the domain of the count allows: what quadrature can check."""
    assert isinstance(model.source, Copies)
    return explicit_model(model, int(max(2, model.space.constants[model.source.count].lower)))
