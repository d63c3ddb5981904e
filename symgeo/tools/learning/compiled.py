"""Formulas as functions of a point, whose last axis holds the coordinates."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import sympy as sp

from symgeo.numerics.doubles.compiled import compile_numpy
from symgeo.tools.learning.descent import Array


def compile_stacked(
    expressions: Iterable[sp.Basic], coordinates: Sequence[sp.Symbol], variables: Sequence[sp.Symbol] = ()
) -> Callable[..., Array]:
    """f(point, *variables), with a row for each expression. Whatever is undefined there is NaN."""
    function = compile_numpy(list(expressions), [*coordinates, *variables])

    def evaluate(point: Array, *values: Array) -> Array:
        arguments = [*np.moveaxis(point, -1, 0), *values]
        with np.errstate(all="ignore"):
            results = function(*arguments)
        stacked = np.empty((len(results), *np.broadcast_shapes(point.shape[:-1], *(value.shape for value in values))))
        for row, result in enumerate(results):
            stacked[row] = result
        return stacked

    return evaluate


def margin(inequality: sp.Rel) -> sp.Expr:
    """What is positive where the inequality holds strictly."""
    return inequality.gts - inequality.lts
