"""What is observed of a family: its variables, their density, and data that lie in its support."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from symgeo.core.declarations import Density
from symgeo.core.errors import InputError
from symgeo.core.expressions import margin
from symgeo.core.space import Point
from symgeo.families.model import Model
from symgeo.numerics.doubles.compiled import compile_stacked
from symgeo.tools.learning.data import Data, read_data


def density_to_fit(model: Model, constants: Point) -> Density:
    if (density := model.source.observed(model)) is None:
        raise InputError(
            f"{model.name or 'this manifold'} does not say how data are distributed; "
            "declare a density, probabilities or a regression, and give any sizes with --set"
        )
    return density.substituted(constants)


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
