"""The symbols of index notation."""

from collections.abc import Iterable
from typing import TypeAlias

import sympy as sp

Name: TypeAlias = str | sp.Basic


class Labelled(sp.Expr):
    """A symbol with indices: Γ^k_ij is `Labelled("Γ", upper="k", lower="ij")`, and μ^i is `Labelled(mu, [i])`.

    `alpha` holds the α of Γ^(α), if any, and `derivatives` the indices after a comma.
    """

    is_commutative = True

    def __new__(
        cls,
        stem: Name,
        upper: Iterable[Name] = (),
        lower: Iterable[Name] = (),
        alpha: Iterable[Name] = (),
        derivatives: Iterable[Name] = (),
    ) -> "Labelled":
        groups = (sp.Tuple(*map(_symbolic, group)) for group in (upper, lower, alpha, derivatives))
        return super().__new__(cls, _symbolic(stem), *groups)


class Differential(sp.Expr):
    """dx, for a coordinate x or for a labelled symbol such as μ^i."""

    is_commutative = True

    def __new__(cls, coordinate: Name) -> "Differential":
        return super().__new__(cls, _symbolic(coordinate))


def _symbolic(name: Name) -> sp.Basic:
    return sp.Symbol(name) if isinstance(name, str) else name
