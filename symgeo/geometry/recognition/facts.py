"""Flat, of constant curvature, Einstein, a product, α-flat: each decided by comparing components."""

from dataclasses import dataclass
from fractions import Fraction

import sympy as sp

from symgeo.algebra import Element
from symgeo.core.errors import MathError
from symgeo.geometry.recognition.curvature import Curvature, blocks, is_constant, negative_directions
from symgeo.geometry.recognition.forms import FormCurvature
from symgeo.geometry.recognition.poincare import PoincareChart, poincare_chart

# By the number of negative directions of the metric, and the sign of the curvature.
MODEL_SPACES = {
    (0, 1): "sphere",
    (0, -1): "hyperbolic space",
    (1, 1): "de Sitter space",
    (1, -1): "anti-de Sitter space",
}


@dataclass(frozen=True)
class Recognition:
    """Local facts that hold at every point, and for every value of the constants.

    `curvature` is the sectional curvature where that is constant, and `einstein_constant` the λ of Ric = λ g.
    `factors` are the finest groups of the declared coordinates that split the metric. `alpha_flat` is the set of α with
    R^(α) = 0, or None where there is no T. Without `closed_form`, what is reported holds, but a further fact could hide
    in an identity between the integrals that remain. `assumptions` lists what the facts rest on without proof.
    """

    dimension: sp.Expr
    curvature: sp.Expr | None
    model_space: str | None
    radius: sp.Expr | None
    einstein_constant: sp.Expr | None
    product: bool
    factors: tuple[tuple[sp.Symbol, ...], ...]
    alpha_flat: sp.Set | None
    poincare: PoincareChart | None
    closed_form: bool
    assumptions: tuple[str, ...] = ()

    @property
    def flat(self) -> bool:
        return self.curvature == 0

    @property
    def constant_curvature(self) -> bool:
        return self.curvature is not None

    @property
    def einstein(self) -> bool:
        return self.einstein_constant is not None


def recognise(space: Curvature) -> Recognition:
    field, groups = space.field, blocks(space)
    einstein = _einstein_constant(space)
    curvature = None if einstein is None else _constant_curvature(space, einstein)
    model_space = _model_space(space, curvature) if curvature else None
    radius = field.sqrt(1 / field.powers.abs(curvature)) if curvature and model_space else None
    repeats = any(set(group) <= set(space.own) for group in groups)
    entries = space.structure.metric.components.values()
    return Recognition(
        dimension=space.dimension.to_sympy(),
        curvature=_written(curvature),
        model_space=model_space,
        radius=_written(radius),
        einstein_constant=_written(einstein),
        product=len(groups) > 1 or repeats,
        factors=tuple(tuple(field.space.coordinates[a] for a in group) for group in groups),
        alpha_flat=_alpha_flat(space, flat=curvature == 0),
        poincare=poincare_chart(space, -1 / curvature) if curvature and model_space == MODEL_SPACES[0, -1] else None,
        closed_form=not any(g in field.names and g not in field.names.exact for e in entries for g in e.generators),
    )


def recognise_forms(space: FormCurvature) -> Recognition:
    """For matrix notation, where no chart is sought. A Fisher metric has no negative direction."""
    field, einstein, factors = space.field, _einstein_constant(space), space.factors()
    curvature = None if einstein is None else _constant_curvature(space, einstein)
    sign = curvature.presumed_sign("the curvature keeps its sign") if curvature else None
    weights = space.geometry.metric.terms.values()
    return Recognition(
        dimension=space.dimension.to_sympy(),
        curvature=_written(curvature),
        model_space=MODEL_SPACES[0, sign] if sign else None,
        radius=_written(field.sqrt(sign / curvature)) if curvature and sign else None,
        einstein_constant=_written(einstein),
        product=len(factors) > 1,
        factors=factors,
        alpha_flat=_alpha_flat(space, flat=curvature == 0),
        poincare=None,
        closed_form=all(weight.formula().closed_form for weight in weights),
    )


def _einstein_constant(space: Curvature | FormCurvature) -> Element | None:
    """The constant λ with R_ij = λ g_ij."""
    if not is_constant(space.scalar()):
        return None
    constant = space.field.zero if space.scalar().vanishes() else space.scalar() / space.dimension
    return constant if all((ricci - constant * g).vanishes() for ricci, g in space.ricci_and_metric()) else None


def _constant_curvature(space: Curvature | FormCurvature, einstein: Element) -> Element | None:
    """The K with R_lkij = K (g_li g_kj − g_lj g_ki). Up to three dimensions, Ricci determines Riemann."""
    curvature = einstein and einstein / (space.dimension - 1)
    if space.dimension in (1, 2, 3) or all((r - curvature * g).vanishes() for r, g in space.riemann_and_unit_sphere()):
        return curvature
    return None


def _model_space(space: Curvature, curvature: Element) -> str | None:
    negative, sign = negative_directions(space), curvature.presumed_sign("the curvature keeps its sign")
    # In two Lorentzian dimensions, whether it is de Sitter or anti-de Sitter depends on which direction is called time.
    if negative is None or sign is None or (negative and space.dimension == 2):
        return None
    return MODEL_SPACES.get((negative, sign))


def _alpha_flat(space: Curvature | FormCurvature, flat: bool) -> sp.Set | None:
    """R^(α) = R + α A + α² B vanishes together with its dual R^(−α), so α ≠ 0 needs A = 0 and R = −α² B."""
    if space.structure.cubic is None:
        return None
    if space.dually_flat:
        return sp.S.Reals if flat else sp.FiniteSet(-1, 1)
    only_levi_civita = sp.FiniteSet(0) if flat else sp.S.EmptySet
    try:
        if not all(component.vanishes() for component in space.odd_part()):
            return only_levi_civita
    except MathError:  # T does not exist
        return None
    parts = list(space.even_parts())
    square = next((-riemann / quadratic for riemann, quadratic in parts if not quadratic.vanishes()), None)
    if flat or square is None:
        return sp.S.Reals if flat and square is None else only_levi_civita
    if square.vanishes() or square.sign() == -1 or not is_constant(square):
        return sp.S.EmptySet
    if not all((riemann + square * quadratic).vanishes() for riemann, quadratic in parts):
        return sp.S.EmptySet
    root = _either_root(square).formula().to_sympy()
    return sp.FiniteSet(-root, root)


def _either_root(square: Element) -> Element:
    """A square root of either sign, so that a perfect square needs no absolute value."""
    field = square.field
    whole = field.product(factor ** int(Fraction(power, 2)) for factor, power in square.factors()[1].items())
    return whole * field.sqrt(square / whole**2)


def _written(value: Element | None) -> sp.Expr | None:
    return None if value is None else value.formula().to_sympy()
