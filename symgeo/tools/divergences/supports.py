"""Where two densities are both positive, and whether one's support lies in the other's."""

from collections.abc import Mapping
from dataclasses import replace

import sympy as sp

from symgeo.algebra import Field
from symgeo.core.declarations import Density
from symgeo.core.errors import MathError
from symgeo.core.formula import Conditional
from symgeo.core.space import Domain, Space
from symgeo.integrals.pieces import Piece, smooth_pieces

Variables = Mapping[sp.Symbol, Domain]


def on_its_support(density: Density, space: Space) -> Density:
    """The density with the domains narrowed to where a Piecewise or a Max lets it be positive."""
    if not density.formula.has(sp.Piecewise, sp.Max, sp.Min, sp.Heaviside):
        return density
    pieces = list(smooth_pieces(Piece((density.formula,), density.variables, space)))
    if any(piece.case or piece.outcome for piece in pieces):
        return density
    if len(pieces) == 1:
        return replace(density, formula=pieces[0].formulas[0], variables=pieces[0].variables)
    x, *others = density.variables
    first, last = pieces[0].variables[x], pieces[-1].variables[x]
    hull = Domain(first.lower, last.upper, first.integer)
    return density if others else replace(density, variables={x: hull})


def overlap(
    p: Variables, q: Variables, space: Space, p_in_q: bool, q_in_p: bool
) -> Conditional[Variables | None] | None:
    """The common support, whose value is None if there is none. No result means that a wanted inclusion fails."""
    common: dict[sp.Symbol, Domain] = {}
    conditions: list[sp.Rel] = []
    for x in p:
        ends = []
        for own, other, inward in ((p[x].lower, q[x].lower, 1), (p[x].upper, q[x].upper, -1)):
            # How far p's edge lies inside q's.
            side = 0 if own == other else _sign((own - other) * inward, space, common)
            if (p_in_q and side == -1) or (q_in_p and side == 1):
                return None
            if side is None and (own - other).has(*common):
                raise MathError(f"the edges of the two supports cross in {x}; symgeo cannot compare such members")
            if side is None and (p_in_q or q_in_p):
                inside, outside = (own, other) if p_in_q else (other, own)
                relation = sp.Eq if p_in_q and q_in_p else sp.Ge if inward > 0 else sp.Le
                conditions.append(relation(inside, outside))
                ends.append(inside)
            else:
                ends.append(
                    (sp.Max if inward > 0 else sp.Min)(own, other) if side is None else other if side < 0 else own
                )
        if tuple(ends) not in [(d.lower, d.upper) for d in (p[x], q[x])] and not any(e.is_infinite for e in ends):
            gaps = [upper.upper - lower.lower + int(p[x].integer) for lower, upper in ((p[x], q[x]), (q[x], p[x]))]
            signs = [_sign(gap, space, common) for gap in gaps]
            if 0 in signs or -1 in signs:
                return Conditional(None)
            conditions += [sp.Gt(gap, 0) for gap, sign in zip(gaps, signs) if sign is None]
        common[x] = Domain(ends[0], ends[1], p[x].integer)
    return Conditional(common, tuple(conditions))


def _sign(expr: sp.Expr, space: Space, variables: Variables) -> int | None:
    if expr.is_infinite:
        return 1 if expr is sp.oo else -1
    return Field.suited_to([expr], space.extended(variables))(expr).sign()
