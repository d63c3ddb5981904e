"""A tensor's formula as a function from rows of coordinates to rows of components, in double precision."""

from collections.abc import Callable, Sequence

import numpy as np
import sympy as sp

from symgeo.core.formula import Formula
from symgeo.core.space import Point
from symgeo.numerics.doubles.compiled import compile_numpy


def tabulate(
    formula: Formula, coordinates: Sequence[sp.Symbol], constants: Point
) -> Callable[[np.ndarray], np.ndarray]:
    function = compile_numpy(formula, [*coordinates, *constants])
    fixed = [float(value) for value in constants.values()]

    def evaluate(rows: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            return np.asarray(function(*rows.T, *fixed), dtype=float)

    return evaluate
