"""A `sympy.stats` random variable as the keys of a recipe."""

from typing import Any

import sympy as sp
from sympy.stats.crv import SingleContinuousPSpace
from sympy.stats.drv import SingleDiscretePSpace
from sympy.stats.frv import SingleFinitePSpace
from sympy.stats.rv import RandomSymbol

from symgeo.core.errors import InputError
from symgeo.core.names import unused_name


def described(variable: Any) -> tuple[dict[str, Any], dict[sp.Symbol, Any], dict[sp.Symbol, Any]]:
    """The source, the variable with its domain, and the symbols of the distribution in the order of its arguments."""
    space = variable.pspace if isinstance(variable, RandomSymbol) else None
    if not isinstance(space, SingleContinuousPSpace | SingleDiscretePSpace | SingleFinitePSpace):
        raise InputError("give one scalar random variable from sympy.stats; for anything else, use from_density")
    law = space.distribution
    symbols: dict[sp.Symbol, Any] = {s: None for part in law.args for s in sorted(part.free_symbols, key=str)}
    # SymPy's discrete laws call their probability p, and no assumption of a symbol can bound it by 1.
    if not isinstance(space, SingleContinuousPSpace) and "p" in law._argnames and law.p.is_Symbol:
        symbols[law.p] = (0, 1)
    name = unused_name("x", {symbol.name for symbol in symbols})
    if isinstance(space, SingleFinitePSpace) and not law.is_symbolic:
        return {"probabilities": list(law.dict.values())}, {}, symbols
    if isinstance(space, SingleFinitePSpace):
        x = sp.Symbol(name, integer=True)
        mass = law.pmf(x)
        mass = mass.args[0].expr if isinstance(mass, sp.Piecewise) else mass
        return {"density": mass}, {x: sp.Range(law.low, law.high + 1)}, symbols
    x = sp.Symbol(name, integer=True) if isinstance(space, SingleDiscretePSpace) else sp.Symbol(name, real=True)
    if law.set.inf.is_nonnegative and not x.is_integer:
        x = sp.Symbol(name, positive=True)
    return {"density": law.pdf(x)}, {x: law.set}, symbols
