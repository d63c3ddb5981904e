"""x"""

import sympy as sp

from symgeo.core.names import unused_name
from symgeo.core.space import Domain
from symgeo.families.model import Density, Model, Probabilities
from symgeo.families.models.regression import Regression


def observed_density(model: Model) -> Density | None:
    """For a regression, the density of the response given the inputs. Outcomes are numbered from 1."""
    match source := model.source:
        case Density():
            return source
        case Regression():
            return Density(source.conditional, source.variables)
        case Probabilities():
            outcome = sp.Symbol(unused_name("outcome", model.names), integer=True)
            cases = [(p, sp.Eq(outcome, number)) for number, p in enumerate(source.outcomes, start=1)]
            domain = Domain(sp.S.One, sp.Integer(len(cases)), integer=True)
            return Density(sp.Piecewise(*cases[:-1], (cases[-1][0], True)), {outcome: domain}, source.normalize)
    return None
