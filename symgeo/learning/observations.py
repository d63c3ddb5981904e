"""What is observed of a family: its variables, their density, and data that lie in its support."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import sympy as sp

from symgeo.errors import InputError
from symgeo.learning.compiled import compile_stacked, margin
from symgeo.learning.data import Data, read_data
from symgeo.models.model import Density, Model, Probabilities, unused_name
from symgeo.models.regression import Regression
from symgeo.models.space import Domain, Point


def observed_density(model: Model, constants: Point) -> Density:
    """For a regression, the density of the response given the inputs. Outcomes are numbered from 1."""
    match source := model.source:
        case Density():
            density = source
        case Regression():
            density = Density(source.conditional, source.variables)
        case Probabilities():
            outcome = sp.Symbol(unused_name("outcome", model.names), integer=True)
            cases = [(p, sp.Eq(outcome, number)) for number, p in enumerate(source.outcomes, start=1)]
            domain = Domain(sp.S.One, sp.Integer(len(cases)), integer=True)
            density = Density(sp.Piecewise(*cases[:-1], (cases[-1][0], True)), {outcome: domain}, source.normalize)
        case _:
            raise InputError(
                f"{model.name or 'this manifold'} does not say how data are distributed; "
                "declare a density, probabilities or a regression, and give any sizes with --set"
            )
    variables = {variable: domain.substituted(constants) for variable, domain in density.variables.items()}
    return Density(density.formula.xreplace(constants), variables, density.normalize)


def read_observations(source: Any, density: Density, columns: Mapping[Any, str] | None) -> Data:
    """Bounds that move with the parameters are not checked here: it is the parameters that must respect them."""
    variables = list(density.variables)
    data = read_data(source, [variable.name for variable in variables], columns)
    for column, (variable, domain) in zip(data.values, density.variables.items()):
        demands = {"a whole number": column == column.round()} if domain.integer else {}
        for bound in domain.inequalities(variable):
            if bound.free_symbols <= set(variables):
                (margins,) = compile_stacked([margin(bound)], variables)(data.values.T)
                demands[str(bound)] = margins >= 0 if "=" in bound.rel_op else margins > 0
        for demand, met in demands.items():
            if not met.all():
                value = f"{variable} = {column[np.argmin(met)]:.15g}"
                raise data.refusal(~met, f"{value} is outside the support, which needs {demand}; correct or remove it")
    return data
