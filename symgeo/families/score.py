"""The score: the gradient of log p, as a function of the variables too."""

import sympy as sp

from symgeo.algebra import Field
from symgeo.core.errors import InputError
from symgeo.core.formula import Formula
from symgeo.core.functions import derivative
from symgeo.families.model import Model
from symgeo.geometry.structure import Structure
from symgeo.numerics.logarithms import expanded_log


def score(model: Model, structure: Structure) -> Formula:
    if (density := model.source.observed(model)) is None:
        raise InputError("a score needs a density of a fixed number of variables, or a list of probabilities")
    space, constant = model.space.extended(density.variables), structure.log_normalizer()
    log = expanded_log(density.with_zero_powers_apart().formula, space.domains)
    log -= constant.to_sympy() if density.normalize else 0
    slopes = [derivative(log, coordinate) for coordinate in model.space.coordinates]
    # The algebra would take a case, or an integral, for a function of which it knows nothing.
    if not log.has(sp.Piecewise, sp.Integral, sp.Sum):
        field = Field.suited_to(slopes, space)
        slopes = [min(slope, sp.factor_terms(slope), field(slope).to_sympy(), key=sp.count_ops) for slope in slopes]
    return Formula(
        (len(slopes),), {(i,): slope for i, slope in enumerate(slopes) if slope != 0}, (), constant.conditions
    )
