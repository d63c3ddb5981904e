"""One integral of a divergence or an entropy: in closed form if the engine finds one, and otherwise written out."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

import mpmath
import sympy as sp

from symgeo.algebra import Field
from symgeo.core.errors import MathError
from symgeo.core.formula import Conditional
from symgeo.core.functions import substitute
from symgeo.core.space import Domain, Point, Space
from symgeo.integrals import Diverges, integrate
from symgeo.integrals.conditions import strongest
from symgeo.numerics.compiled import compile_mpmath
from symgeo.numerics.evaluation import holds

INFINITE = Conditional(sp.oo)
# How many decades out a tail is looked at, farthest first.
TAIL_DECADES = ((100, 200, 300), (20, 40, 60))


@dataclass(frozen=True)
class Task:
    """offset + ∫ Σ weight·factor over the variables.

    `parts` holds the pairs for the engine, or nothing if it cannot be expected to help. `integrand` is their sum in the
    form that is best for quadrature. `log_sizes` are the logarithms of its terms, up to bounded amounts.
    """

    offset: sp.Expr
    parts: tuple[tuple[sp.Expr, sp.Expr], ...]
    integrand: sp.Expr
    log_sizes: tuple[sp.Expr, ...]
    variables: Mapping[sp.Symbol, Domain]
    space: Space
    conditions: tuple[sp.Rel, ...] = ()


def settle(
    pose: Callable[[Point], Task | Conditional[sp.Expr]], point: Point, general_first: bool
) -> Conditional[sp.Expr]:
    """The result at the point, or with an empty point in general. `pose` writes the task with some values put in.

    The general formula is tried first, because the algebra is slower on decimals in exponents than on symbols. Where it
    breaks down at the point, the numbers go in first.
    """
    if point and general_first and isinstance(task := pose({}), Task):
        general = _reduced(task)
        if general is not None and all(holds(condition, point) for condition in general.conditions):
            value = substitute(general.value, point)
            if not value.has(sp.nan, sp.zoo) and (value is sp.oo or not _has_infinite_term(value)):
                return Conditional(value)
        elif general is None and isinstance(task := pose(point), Task):
            return _written_out(task)
    task = pose(point)
    return task if isinstance(task, Conditional) else _reduced(task) or _written_out(task)


def _has_infinite_term(value: sp.Expr) -> bool:
    return value.xreplace(dict.fromkeys(value.atoms(sp.Integral, sp.Sum), sp.Dummy())).has(sp.oo, -sp.oo)


def _reduced(task: Task) -> Conditional[sp.Expr] | None:
    """The engine's answer, if it is a closed form or saves some of several integrations."""
    if not task.parts:
        return None
    field = Field(task.space)
    try:
        found = [integrate(weight, [factor], task.variables, field)[0] for weight, factor in task.parts]
    except Diverges:
        return INFINITE
    except MathError:
        return None
    formula = (field.sum(term.value for term in found) + field(task.offset)).formula()
    if not formula.closed_form and len(task.variables) == 1:
        return None
    conditions = strongest((condition for term in found for condition in term.conditions), field)
    return Conditional(formula.to_sympy(), (*task.conditions, *conditions))


def _written_out(task: Task) -> Conditional[sp.Expr]:
    if len(task.variables) == 1 and any(
        _diverges(size, *next(iter(task.variables.items()))) for size in task.log_sizes
    ):
        return INFINITE
    integral = task.integrand
    for x, domain in reversed(list(task.variables.items())):
        integral = (sp.Sum if domain.integer else sp.Integral)(integral, (x, domain.lower, domain.upper))
    return Conditional(task.offset + integral, task.conditions)


def _diverges(log_size: sp.Expr, x: sp.Symbol, domain: Domain) -> bool:
    """Whether the mass in each decade fails to shrink towards an end. Quadrature would never look that far."""
    if log_size.free_symbols != {x} or domain.free_symbols:
        return False
    ends = [
        (end, side) for end, side in ((domain.lower, -1), (domain.upper, 1)) if end.is_infinite or not domain.integer
    ]
    return any(_grows(log_size, x, end, side) for end, side in ends)


def _grows(log_size: sp.Expr, x: sp.Symbol, end: sp.Expr, side: int) -> bool:
    gap = sp.Dummy(positive=True)
    place = side * gap if end.is_infinite else end - side * gap
    function = compile_mpmath([log_size.xreplace({x: place}) + sp.log(gap)], [gap])
    for decades in TAIL_DECADES:
        with suppress(ArithmeticError, ValueError, mpmath.libmp.NoConvergence), mpmath.workdps(2 * decades[-1] + 40):
            masses = [mpmath.re(function(mpmath.mpf(10) ** (k if end.is_infinite else -k))[0]) for k in decades]
            if all(map(mpmath.isfinite, masses)):
                return bool(masses[2] > masses[1] - 1e-15 and masses[1] > masses[0] - 1e-15)
    return False
