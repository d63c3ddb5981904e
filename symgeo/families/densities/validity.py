"""What a density must be before its geometry means anything: not negative, of mass one, and regular."""

from collections.abc import Mapping

import mpmath
import sympy as sp

from symgeo.algebra import Element, Field
from symgeo.core.declarations import Density
from symgeo.core.errors import InputError, MathError
from symgeo.core.formula import Conditional, Conditions
from symgeo.core.progress import stage
from symgeo.core.space import Domain, Point, Space, approximately
from symgeo.integrals import Diverges
from symgeo.integrals.law import Law
from symgeo.integrals.weights import ingredients, powers_in
from symgeo.numerics.compiled import Number, value_at
from symgeo.numerics.points import sample_points

MASS_POINTS, MASS_DIGITS = 3, 9
# Beyond this many variables, the mass at a few exact points is far cheaper than its formula.
MOST_SYMBOLIC_VARIABLES = 3


def free_parts(density: Density) -> list[sp.Expr]:
    """What the field of the parameters should be suited to."""
    return [part for part in ingredients(density.formula) if not part.has(*density.variables)]


def checked_law(density: Density, field: Field) -> tuple[Law, Conditional[Element]]:
    """The density ready to be integrated against, and the constant to divide it by."""
    with stage("checking the density"):
        law = Law(density.formula, density.variables, field)
        _refuse_negative(law)
        return law, _checked_mass(density, law)


def _refuse_negative(law: Law) -> None:
    for part in law.parts:
        field, whole = part.field, part.field.one
        for base, exponent in powers_in(part.piece.formulas[0]):
            if base is not sp.E and not exponent.is_even and (sign := field(base).sign()) != 1:
                whole *= sign or field(base)
        if place := field.probe.negative_place(whole):
            raise MathError(
                f"the density is negative or not real at {approximately(place)}. "
                "Narrow the domains, or correct the formula"
            )


def _checked_mass(density: Density, law: Law) -> Conditional[Element]:
    """The constant to divide by: 1 for a density, once that is confirmed."""
    field = law.field
    if not density.normalize and len(density.variables) > MOST_SYMBOLIC_VARIABLES:
        for point in sample_points(field.space, MASS_POINTS):
            variables = {x: domain.substituted(point) for x, domain in density.variables.items()}
            _confirm(_mass(Law(density.formula.xreplace(point), variables, Field(Space({})))), point)
        return Conditional(field.one)
    mass = _mass(law)
    if density.normalize:
        return mass
    _confirm(mass, {})
    return Conditional(field.one, mass.conditions)


def _mass(law: Law) -> Conditional[Element]:
    try:
        mass = law.integral(lambda part: [])
    except Diverges as error:
        raise Diverges(f"the density cannot be normalised: {error}. Check the signs and the domains") from None
    if not mass.value:
        raise MathError("the density cannot be normalised: it is zero on its whole support")
    return mass


def _confirm(mass: Conditional[Element], fixed: Point) -> None:
    if (mass.value - 1).vanishes():
        return
    from symgeo.numerics.evaluation import evaluate_formulas

    formula, space = mass.value.formula(), mass.value.field.space
    if formula.closed_form:
        found = f"{formula.to_sympy()}" + (f" at {approximately(fixed)}" if fixed else "")
    else:
        for point in sample_points(_within(space, mass.conditions), MASS_POINTS if space.domains else 1):
            value = evaluate_formulas([formula], space, point, MASS_DIGITS)[0].to_sympy()
            if abs(value - 1) > 10.0 ** (2 - MASS_DIGITS):
                found = f"{value} at {approximately(fixed | point)}"
                break
        else:
            return
    raise MathError(
        f"the density is not normalised: its mass is {found}, not 1. Correct the constant, or add `normalize: true`"
    )


def support_moves(variables: Mapping[sp.Symbol, Domain], space: Space) -> bool:
    return any(not domain.free_symbols.isdisjoint(space.coordinates) for domain in variables.values())


def refuse_moving_jump(density: Density, law: Law, conditions: Conditions) -> None:
    """Where an edge or a border moves, the density must be continuous across it. Otherwise E[∂ℓ] ≠ 0."""
    for piece in (part.piece for part in law.parts):
        for x, domain in piece.variables.items():
            for edge in (domain.lower, domain.upper):
                if edge.has(*piece.space.coordinates):
                    points = sample_points(_within(piece.space, conditions).extended(piece.variables), 8)
                    if domain.integer or all(_jumps(density, x, edge, point | piece.outcome) for point in points):
                        raise MathError(
                            f"the family is not regular: the density jumps at {x} = {edge}, which moves with the "
                            "parameters, so it has no Fisher metric. Make that edge a constant"
                        )


def _jumps(density: Density, x: sp.Symbol, edge: sp.Expr, point: Point) -> bool:
    def value(offset: sp.Expr) -> Number:
        place = point | {x: edge.xreplace(point) + offset}
        inside = all(value_at(bound, place) for bound in density.variables[x].inequalities(x))
        return value_at(density.formula, place) if inside else 0

    with mpmath.workdps(100):
        near, nearer = (abs(value(step) - value(-step)) for step in (sp.Rational(1, 10**20), sp.Rational(1, 10**40)))
    return bool(nearer > near / 2)


def _within(space: Space, conditions: Conditions) -> Space:
    narrowed = space.extended({}, conditions)
    try:
        sample_points(narrowed, 1)
    except InputError:
        stated = " and ".join(map(str, conditions))
        raise Diverges(f"the metric is infinite throughout the declared domains: it needs {stated}") from None
    return narrowed
