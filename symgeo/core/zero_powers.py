"""The derivative of kᵇ by b is 0 for the count k = 0, where its formula kᵇ log k has no value."""

from collections.abc import Mapping

import sympy as sp

from symgeo.core.space import Domain


def with_zero_powers_apart(formula: sp.Expr, variables: Mapping[sp.Symbol, Domain]) -> sp.Expr:
    """With a case for each count that may be 0, if its logarithms drop out there."""
    bases = {symbol for power in formula.atoms(sp.Pow) if not power.exp.is_number for symbol in power.base.free_symbols}
    for k, domain in variables.items():
        if (
            k in bases
            and domain.integer
            and domain.lower == 0
            and (first := _without_logarithms(formula, k)) is not None
        ):
            formula = sp.Piecewise((first, sp.Eq(k, 0)), (formula, True))
    return formula


def _without_logarithms(formula: sp.Expr, k: sp.Symbol) -> sp.Expr | None:
    zero = {k: sp.S.Zero}
    logarithms = {log: sp.Dummy(real=True) for log in formula.atoms(sp.log) if log.args[0].xreplace(zero) == 0}
    if not logarithms or formula.has(sp.Integral, sp.Sum, sp.Derivative):
        return None
    named = formula.xreplace(logarithms)
    # In an exponent a logarithm is a power again, and may outgrow any other.
    if any(node.exp.has(*logarithms.values()) for node in named.atoms(sp.Pow, sp.exp)):
        return None
    value = named.xreplace(zero)
    is_open = value.has(sp.nan, sp.zoo, sp.oo, -sp.oo, *logarithms.values())
    return None if is_open or any(power.base == 0 for power in value.atoms(sp.Pow)) else value
