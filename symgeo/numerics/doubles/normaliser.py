"""The constant of a kernel that has no closed form, by a quadrature rule that is laid out along the data."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import sympy as sp
from scipy.special import logsumexp, softmax

from symgeo.core.errors import MathError
from symgeo.core.space import Domain
from symgeo.numerics.doubles.compiled import Array, compile_stacked
from symgeo.numerics.doubles.runtime.rules import _rule

# For one and two variables: the pieces into which the data cut each axis, and the spacing of the nodes in them.
RULES = {1: (8, 0.08), 2: (2, 0.16)}
REACH = 3.6
# Integers further than this from the data are summed as an integral.
TERMS = {1: 2000, 2: 80}


class Quadrature:
    """log Z and its gradient, from functions of (point, values) that give the log-kernel and its scores."""

    def __init__(self, variables: Mapping[sp.Symbol, Domain], values: Array) -> None:
        if len(variables) not in RULES:
            raise MathError(
                "the constant of this kernel has no closed form, which a fit allows for two variables at most"
            )
        self.nodes, weights = np.empty((0, 1)), np.ones(1)
        for column, (variable, domain) in zip(values, variables.items()):
            earlier = list(variables)[: len(self.nodes)]
            if domain.free_symbols - set(earlier):
                raise MathError(
                    f"the kernel's constant has no closed form and the range of {variable} moves; declare it"
                )
            ends = compile_stacked([domain.lower, domain.upper], earlier)(self.nodes.T).T
            rules = [(_sum if domain.integer else _integral)(a, b, column, len(variables)) for a, b in ends]
            repeats = [len(rule[0]) for rule in rules]
            nodes, widths = np.hstack(rules)
            self.nodes = np.vstack([np.repeat(self.nodes, repeats, axis=1), nodes])
            weights = np.repeat(weights, repeats) * widths
        self.log_weights = np.log(weights)

    def log_mass(self, log_kernel: Array) -> Array:
        """log Z, from the log-kernel at the nodes."""
        return logsumexp(self._terms(log_kernel), axis=-1)

    def mean(self, log_kernel: Array, functions: Array) -> Array:
        return np.nan_to_num(functions, posinf=0, neginf=0) @ softmax(self._terms(log_kernel))

    def _terms(self, log_kernel: Array) -> Array:
        return np.where(np.isnan(log_kernel), -np.inf, log_kernel) + self.log_weights


def _integral(lower: float, upper: float, column: Array, dimension: int) -> Array:
    """Nodes and weights of double-exponential rules between quantiles of the data, and from there to the ends."""
    pieces, spacing = RULES[dimension]
    quantiles = np.unique(np.quantile(column, (np.arange(pieces) + 0.5) / pieces))
    cuts = [lower, *quantiles[(lower < quantiles) & (quantiles < upper)], upper]
    spread = np.abs(column - np.median(column)).mean() or 1.0
    return np.hstack([_piece(a, b, spread, spacing) for a, b in pairwise(cuts)])


def _piece(lower: float, upper: float, spread: float, spacing: float) -> Array:
    centre, width = (0.0, np.pi) if np.isfinite([lower, upper]).all() else (np.log(spread), np.pi / 2)
    nodes, weights = _rule(lower, upper, np.arange(-REACH, REACH, spacing), spacing, centre, width)
    return np.array([nodes, weights])[:, (lower < nodes) & (nodes < upper)]


def _sum(lower: float, upper: float, column: Array, dimension: int) -> Array:
    low, high = np.quantile(column, [0.05, 0.95]).round()
    first, last = max(lower, low - TERMS[dimension]), min(upper, high + TERMS[dimension])
    terms = np.arange(first, last + 1)
    tails = [(a - 0.5, b + 0.5) for a, b in ((lower, first - 1), (last + 1, upper)) if a <= b]
    pieces = [_piece(a, b, len(terms), RULES[dimension][1]) for a, b in tails]
    return np.hstack([np.array([terms, np.ones_like(terms)]), *pieces])
