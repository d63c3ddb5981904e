"""The geodesic equations, as SymPy differential equations."""

from typing import Any

import sympy as sp

from symgeo.core.names import unused_name
from symgeo.manifold import Manifold
from symgeo.tools.measurement import real_number


def geodesic_equations(manifold: Manifold, alpha: Any = 0) -> list[sp.Eq]:
    """ẍ^k = −Γ^k_ij ẋ^i ẋ^j for each coordinate, as a function of t. With `alpha=None`, α stays symbolic."""
    t = sp.Symbol(unused_name("t", manifold._model.names), real=True)
    curve = {c: sp.Function(c.name, real=True)(t) for c in manifold.coordinates}
    rates = [x.diff(t) for x in curve.values()]
    return [
        sp.Eq(x.diff(t, 2), acceleration.xreplace(curve), evaluate=False)
        for x, acceleration in zip(curve.values(), accelerations(manifold, alpha, rates))
    ]


def accelerations(manifold: Manifold, alpha: Any, rates: list[sp.Expr]) -> list[sp.Expr]:
    """−Γ^k_ij v^i v^j."""
    levi_civita = alpha is not None and real_number(alpha, "alpha") == 0
    gamma = manifold.christoffel if levi_civita else manifold.connection(alpha).coefficients
    span = range(len(rates))
    return [sp.Add(*(-gamma[k, i, j] * rates[i] * rates[j] for i in span for j in span)) for k in span]
