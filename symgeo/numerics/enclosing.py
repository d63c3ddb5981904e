"""Formulas as functions of real balls. What has no enclosure gives a ball that is not finite."""

from collections.abc import Callable, Iterable, Sequence
from math import prod
from typing import Any

import sympy as sp
from flint import arb

from symgeo.core.functions import Partial
from symgeo.numerics.compiled import gaussian_tail

Ball = Any
_CONSTANTS = {sp.pi: arb.pi, sp.E: arb.const_e, sp.EulerGamma: arb.const_euler, sp.Catalan: arb.const_catalan}


def compile_balls(expressions: Iterable[sp.Basic], symbols: Sequence[sp.Symbol]) -> Callable[..., list[Ball]]:
    functions = [_compiled(expression, list(symbols)) for expression in expressions]
    return lambda *values: [function(values) for function in functions]


def _compiled(node: sp.Basic, symbols: list[sp.Symbol]) -> Callable[[Sequence[Ball]], Ball]:
    if node in symbols:
        place = symbols.index(node)
        return lambda values: values[place]
    if node.is_Rational:
        return lambda _: arb(node.p) / node.q
    if node in _CONSTANTS:
        return lambda _: _CONSTANTS[node]()
    if tail := gaussian_tail(node):
        node = sp.Mul(tail[0], sp.erfc(tail[1], evaluate=False), evaluate=False)
    operation, arguments = _operation(node)
    parts = [_compiled(argument, symbols) for argument in arguments]
    return lambda values: operation(*(part(values) for part in parts))


def _operation(node: sp.Basic) -> tuple[Callable[..., Ball], Sequence[sp.Basic]]:
    if node.is_Add or node.is_Mul:
        return (lambda *parts: sum(parts) if node.is_Add else prod(parts)), node.args
    if node.is_Pow and node.exp.is_Integer and node.exp > 0:
        return (lambda base: prod([base] * int(node.exp)) if base.contains(0) else base ** int(node.exp)), [node.base]
    if node.is_Pow:
        return pow, node.args
    if (call := Partial.of(node)) and not any(call.orders) and call.entry.balls:
        return call.entry.balls.real, call.arguments
    return arb.nan, []
