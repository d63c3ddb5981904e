"""A geometry that is given by a two-point function."""

from dataclasses import dataclass

import sympy as sp

from symgeo.core.pair import Pair
from symgeo.families.model import Source


@dataclass(frozen=True)
class Divergence(Source):
    """`formula` is D[first : second], in the symbols of `pair`."""

    formula: sp.Expr
    pair: Pair
