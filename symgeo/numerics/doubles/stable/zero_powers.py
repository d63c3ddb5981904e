"""The derivative of xᵇ by b is 0 at x = 0, where its formula xᵇ log x has no value."""

from collections.abc import Mapping
from functools import reduce

import sympy as sp

from symgeo.core.expressions import Definitions, nodes
from symgeo.core.space import Domain
from symgeo.numerics.doubles.stable.nodes import Size


def with_zero_powers_apart(
    formula: sp.Expr, domains: Mapping[sp.Symbol, Domain], where: Definitions | None = None
) -> sp.Expr:
    """With a case for each symbol that may be 0, such as a dose or a count, if its logarithms drop out there."""
    where = where or {}
    reach_zero = {x for x, domain in domains.items() if domain.lower == 0 and (domain.integer or domain.closed[0])}
    if not reach_zero:
        return formula
    powers = (node for node in nodes([formula, *where.values()]) if node.is_Pow and not node.exp.is_number)
    bases = {symbol for power in powers for symbol in power.base.free_symbols}
    for x in sp.ordered(bases & reach_zero):
        whole = reduce(lambda expr, name: expr.xreplace({name: where[name]}), reversed(where), formula)
        if (at_zero := _without_logarithms(whole, x)) is not None:
            # SymPy is told that a real symbol is inside its domain, and would drop a plain test for the edge.
            is_zero = sp.Eq(Size(x) if x.is_positive else x, 0)
            formula = sp.Piecewise((with_zero_powers_apart(at_zero, domains), is_zero), (formula, True))
    return formula


def _without_logarithms(formula: sp.Expr, x: sp.Symbol) -> sp.Expr | None:
    zero = {x: sp.S.Zero}
    logarithms = {log: sp.Dummy(real=True) for log in formula.atoms(sp.log) if log.args[0].xreplace(zero) == 0}
    # The stable form of a power of a positive symbol has a logarithm too.
    if not (logarithms or (x.is_positive and formula.has(x))) or formula.has(sp.Integral, sp.Sum, sp.Derivative):
        return None
    named = formula.xreplace(logarithms)
    # In an exponent a logarithm is a power again, and may outgrow any other.
    if any(node.exp.has(*logarithms.values()) for node in named.atoms(sp.Pow, sp.exp)):
        return None
    value = named.xreplace(zero)
    is_open = value.has(sp.nan, sp.zoo, sp.oo, -sp.oo, *logarithms.values())
    return None if is_open or any(power.base == 0 for power in value.atoms(sp.Pow)) else value
