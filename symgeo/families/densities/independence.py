"""A density as a product over independent groups of variables. The cumulants of their scores add up."""

from collections.abc import Iterator

import sympy as sp

from symgeo.core.declarations import Density
from symgeo.integrals.weights import powers_in


def independent_factors(density: Density) -> list[Density]:
    """Kernels whose product is the density, but for a factor that is free of the variables."""
    variables, factors = density.variables, list(_factors(density.formula, set(density.variables)))
    links = [factor.free_symbols for factor in factors] + [{x, *d.free_symbols} for x, d in variables.items()]
    groups: list[set[sp.Symbol]] = []
    for link in filter(None, (link & variables.keys() for link in links)):
        groups = [*(g for g in groups if not g & link), link.union(*(g for g in groups if g & link))]
    return [
        Density(
            sp.Mul(*(factor for factor in factors if factor.free_symbols & group)),
            {x: domain for x, domain in variables.items() if x in group},
            normalize=True,
        )
        for group in groups
    ]


def _factors(weight: sp.Expr, variables: set[sp.Symbol]) -> Iterator[sp.Expr]:
    for base, exponent in powers_in(weight):
        if base.free_symbols & variables:
            # Under a root, only the product of the factors is known to be positive.
            yield (base if exponent.is_integer or base.is_positive else sp.Abs(base)) ** exponent
        else:
            yield from (base**term for term in _terms(exponent, variables))


def _terms(exponent: sp.Expr, variables: set[sp.Symbol]) -> Iterator[sp.Expr]:
    scale, rest = exponent.as_independent(*variables, as_Add=False)
    if not rest.is_Add:
        yield exponent
    for term in rest.args if rest.is_Add else ():
        yield from (scale * part for part in _terms(term, variables))
