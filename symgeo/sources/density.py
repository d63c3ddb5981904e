"""A density: checked first, then taken as an exponential family, as finitely many outcomes, or by its scores."""

from dataclasses import replace
from functools import cache

from symgeo.algebra import Element, Field
from symgeo.expectation.exponential import full_family
from symgeo.expectation.law import Law, Part
from symgeo.expectation.pieces import Piece, innermost_switch
from symgeo.expectation.scores import ScoreMoments
from symgeo.expectation.weights import ingredients
from symgeo.geometry.structure import Structure, as_formula, scalar
from symgeo.models.model import Density, Model, Probabilities
from symgeo.progress import stage
from symgeo.sources import probabilities
from symgeo.sources.common import field_for
from symgeo.sources.validity import checked_mass, refuse_moving_jump, refuse_negative, support_moves


def structure(model: Model) -> Structure:
    density = model.source
    assert isinstance(density, Density)
    free = [part for part in ingredients(density.formula) if not part.has(*density.variables)]
    field = field_for(model, free)
    with stage("checking the density"):
        law = Law(density.formula, density.variables, field)
        refuse_negative(density, law)
        mass = checked_mass(density, law)

    @cache
    def log_mass() -> Element:
        return field.powers.log(mass.value)

    with stage("metric"):
        if (whole := _smooth_whole(density, law, field)) and (
            family := full_family(whole.log_weight, list(density.variables), field)
        ):
            family = replace(family, potential=family.potential + log_mass())
            cubic, dual = (lambda: (family.cubic(), mass.conditions)), (lambda: family.dual_coordinates)
            found = Structure(field, family.metric(), mass.conditions, cubic, True, dual)
        elif not any(part.piece.variables or part.piece.case for part in law.parts):
            outcomes = tuple(part.piece.formulas[0] for part in law.parts)
            return probabilities.structure(replace(model, source=Probabilities(outcomes, density.normalize)))
        else:
            moments = ScoreMoments(law, mass, density.normalize, smooth=whole is not None)
            metric, conditions = moments.metric
            refuse_moving_jump(density, law, conditions)
            found = Structure(field, metric, conditions, moments.cubic)
    return replace(found, log_normalizer=lambda: as_formula((), scalar(log_mass()), mass.conditions))


def _smooth_whole(density: Density, law: Law, field: Field) -> Part | None:
    """The density as one part, if it is smooth in the parameters on a support that stays put."""
    piece = Piece((density.formula,), density.variables, field.space)
    if support_moves(density.variables, field.space):
        return None
    if len(law.parts) == 1 and law.parts[0].piece.variables == density.variables:
        return law.parts[0]
    return Part(piece, field) if innermost_switch(piece) is None else None
