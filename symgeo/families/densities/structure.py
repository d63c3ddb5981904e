"""A density: checked first, then taken as an exponential family, as finitely many outcomes, or by its scores."""

from dataclasses import replace
from functools import cache, partial

from symgeo.algebra import Element, Field
from symgeo.core.declarations import Density, Outcomes
from symgeo.core.formula import Conditional
from symgeo.core.progress import stage
from symgeo.families.densities.exponential import full_family
from symgeo.families.densities.identifiability import has_independent_scores
from symgeo.families.densities.independence import independent_factors
from symgeo.families.densities.outcomes import structure_of_outcomes
from symgeo.families.densities.regularity import refuse_moving_jump
from symgeo.families.densities.scores import ScoreMoments
from symgeo.families.densities.validity import checked_law, free_parts, support_moves
from symgeo.families.model import Model
from symgeo.geometry.structure import Structure
from symgeo.geometry.tensor import Tensor, symmetric
from symgeo.integrals.conditions import strongest
from symgeo.integrals.law import Law, Part
from symgeo.integrals.pieces import Piece, innermost_switch

EXPONENTIAL = (
    "This is a full exponential family, so g and T follow from the logarithm of its mass with no further integral."
)
PRODUCT = "The variables fall into independent groups, and the moments of their scores add up."
SCORES = "g and T are the second and third moments of the score."


def structure_of_density(density: Density, model: Model) -> Structure:
    field = model.new_field(free_parts(density))
    law, mass = checked_law(density, field)

    @cache
    def log_mass() -> Element:
        return field.powers.log(mass.value)

    with stage("metric"):
        if (whole := _smooth_whole(density, law, field)) and (
            family := full_family(whole.log_weight, list(density.variables), field)
        ):
            family = replace(family, potential=family.potential + log_mass())
            cubic, dual = (lambda: Conditional(family.cubic(), mass.conditions)), (lambda: family.dual_coordinates)
            found = Structure(field, family.metric(), mass.conditions, cubic, True, dual, route=EXPONENTIAL)
        elif not any(part.piece.variables or part.piece.case for part in law.parts):
            outcomes = tuple(part.piece.formulas[0] for part in law.parts)
            return structure_of_outcomes(Outcomes(outcomes, density.normalize), model)
        elif not support_moves(density.variables, model.space) and len(factors := independent_factors(density)) > 1:
            found = _of_product(factors, field)
        else:
            moments = ScoreMoments(law, mass, density.normalize, smooth=whole is not None)
            metric, conditions = moments.metric.value, moments.metric.conditions
            conditions += moments.restricted_to(refuse_moving_jump(density, law, conditions))
            found = Structure(field, metric, conditions, moments.cubic, route=SCORES)
    return replace(
        found,
        log_normalizer=lambda: log_mass().formula(mass.conditions),
        independent_scores=partial(has_independent_scores, law),
    )


def _of_product(factors: list[Density], field: Field) -> Structure:
    laws = [Law(factor.formula, factor.variables, field) for factor in factors]
    parts = [ScoreMoments(law, law.integral(lambda _: []), normalize=True, smooth=False) for law in laws]
    for factor, law, part in zip(factors, laws, parts):
        refuse_moving_jump(factor, law, part.metric.conditions)

    def total(terms: list[Conditional[Tensor]], rank: int) -> Conditional[Tensor]:
        orbits = symmetric(len(field.space.coordinates), rank)
        tensor = Tensor.build(field, orbits, lambda *index: field.sum(term.value[index] for term in terms))
        return Conditional(tensor, strongest((condition for term in terms for condition in term.conditions), field))

    metric = total([part.metric for part in parts], 2)
    return Structure(
        field, metric.value, metric.conditions, lambda: total([part.cubic() for part in parts], 3), route=PRODUCT
    )


def _smooth_whole(density: Density, law: Law, field: Field) -> Part | None:
    """The density as one part, if it is smooth in the parameters on a support that stays put."""
    piece = Piece((density.formula,), density.variables, field.space)
    if support_moves(density.variables, field.space):
        return None
    if len(law.parts) == 1 and law.parts[0].piece.variables == density.variables:
        return law.parts[0]
    return Part(piece, field) if innermost_switch(piece) is None else None
