"""SymPy expressions as mpmath functions. Nothing is printed or run as source, so no name can be misread."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any

import mpmath
import sympy as sp

from symgeo.core.errors import MathError
from symgeo.core.functions import Partial
from symgeo.core.functions.elementary import HUGE_EXPONENT_BITS, bounded_exp
from symgeo.core.functions.error import bounded_erfc

Number = Any
Step = Callable[[list[Number]], Number]


def _power(base: Number, exponent: Number) -> Number:
    if base and mpmath.mag(exponent) > HUGE_EXPONENT_BITS:
        return bounded_exp(exponent * mpmath.log(base))
    return base**exponent


_OPERATIONS: dict[str, Callable[..., Number]] = {
    "Add": lambda *terms: mpmath.fsum(terms),
    "Mul": lambda *factors: reduce(operator.mul, factors),
    "Pow": _power,
    "Tuple": lambda *items: items,
    "StrictLessThan": operator.lt,
    "LessThan": operator.le,
    "StrictGreaterThan": operator.gt,
    "GreaterThan": operator.ge,
    "Equality": operator.eq,
    "Unequality": operator.ne,
    "And": lambda *parts: all(parts),
    "Or": lambda *parts: any(parts),
    "Not": operator.not_,
}
_CONSTANTS = {
    sp.pi: mpmath.pi,
    sp.E: mpmath.e,
    sp.EulerGamma: mpmath.euler,
    sp.Catalan: mpmath.catalan,
    sp.GoldenRatio: mpmath.phi,
    sp.I: mpmath.j,
    sp.oo: mpmath.inf,
    -sp.oo: mpmath.ninf,
    sp.zoo: mpmath.nan,
    sp.nan: mpmath.nan,
    sp.true: True,
    sp.false: False,
}


def compile_mpmath(expressions: Iterable[sp.Basic], symbols: Sequence[sp.Symbol]) -> Callable[..., list[Number]]:
    """A function from mpmath values of `symbols` to the values of `expressions`, at the caller's precision.

    A sub-expression that occurs twice is computed once.
    """
    slots: dict[sp.Basic, int] = {symbol: slot for slot, symbol in enumerate(symbols)}
    steps: list[Step] = []

    def slot_of(node: sp.Basic) -> int:
        if node not in slots:
            steps.append(_step(node, slot_of))
            slots[node] = len(symbols) + len(steps) - 1
        return slots[node]

    results = [slot_of(expression) for expression in expressions]

    def evaluate(*arguments: Number) -> list[Number]:
        values = list(arguments)
        for step in steps:
            values.append(step(values))
        return [values[slot] for slot in results]

    return evaluate


def value_at(expression: sp.Basic, point: dict[sp.Symbol, sp.Expr]) -> Number:
    """One expression at one point with exact coordinates, at the caller's precision."""
    return compile_mpmath([expression], list(point))(*compile_mpmath(point.values(), [])())[0]


def gaussian_tail(node: sp.Basic) -> tuple[sp.Expr, sp.Expr] | None:
    """(c, z) for a sum that is c·erfc(z), as 1 + erf(−z) is. Far out, its two terms cancel to every digit."""
    if not node.is_Add or len(node.args) != 2:
        return None
    constant, rest = node.as_coeff_Add()
    slope, function = rest.as_coeff_Mul()
    if isinstance(function, sp.erf) and abs(slope) == abs(constant):
        return constant, -function.args[0] * slope / constant
    return (-slope, -function.args[0]) if isinstance(function, sp.erfc) and constant == -2 * slope else None


def _step(node: sp.Basic, slot_of: Callable[[sp.Basic], int]) -> Step:
    if node in _CONSTANTS:
        constant = _CONSTANTS[node]
        return lambda _: constant if isinstance(constant, bool) else +constant
    if node.is_Rational:
        return lambda _: mpmath.mpf(node.p) / node.q if node.q > 1 else mpmath.mpf(node.p)
    if node.is_Float:
        return lambda _: mpmath.mpf(node._mpf_)
    if node.is_Pow and node.exp.is_Integer:
        base, exponent = slot_of(node.base), int(node.exp)
        return lambda values: values[base] ** exponent
    if tail := gaussian_tail(node):
        factor, argument = map(slot_of, tail)
        return lambda values: values[factor] * bounded_erfc(values[argument])
    if partial := Partial.of(node):
        function, inputs = _function(partial), [slot_of(argument) for argument in partial.arguments]
    elif isinstance(node, sp.Piecewise | sp.Derivative | sp.Subs | sp.Integral | sp.Sum):
        symbols = sorted(node.free_symbols, key=sp.default_sort_key)
        function = _deferred(node, symbols)
        inputs = [slot_of(symbol) for symbol in symbols]
    elif type(node).__name__ in _OPERATIONS and not isinstance(node, sp.core.function.AppliedUndef):
        function, inputs = _OPERATIONS[type(node).__name__], [slot_of(argument) for argument in node.args]
    else:
        raise MathError(f"{node} has no numerical value")
    return lambda values: function(*[values[slot] for slot in inputs])


def _function(partial: Partial) -> Callable[..., Number]:
    """A function of the table. A derivative that has no formula is taken by differences, at a raised precision."""
    value = partial.entry.value
    return (lambda *at: mpmath.diff(value, at, partial.orders)) if any(partial.orders) else value


def _deferred(node: sp.Basic, symbols: list[sp.Symbol]) -> Callable[..., Number]:
    """Nodes that choose for themselves where their parts are evaluated."""
    if isinstance(node, sp.Piecewise):
        cases = [(compile_mpmath([test], symbols), compile_mpmath([value], symbols)) for value, test in node.args]
        return lambda *at: next((value(*at)[0] for test, value in cases if test(*at)[0]), mpmath.mpf(0))
    if isinstance(node, sp.Subs):
        outer = [symbol for symbol in symbols if symbol not in node.variables]
        inner = compile_mpmath([node.expr], [*outer, *node.variables])
        arguments = compile_mpmath([*outer, *node.point], symbols)
        return lambda *at: inner(*arguments(*at))[0]
    if isinstance(node, sp.Derivative):
        body = compile_mpmath([node.expr], symbols)
        orders = [sum(int(n) for variable, n in node.variable_count if variable == symbol) for symbol in symbols]
        return lambda *at: mpmath.diff(lambda *near: body(*near)[0], at, orders)
    from symgeo.numerics.integrals import compile_integrals

    integrals = compile_integrals([node], symbols)
    return lambda *at: integrals(*at)[0]
