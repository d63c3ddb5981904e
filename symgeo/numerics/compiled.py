"""SymPy expressions as mpmath functions. Nothing is printed or run as source, so no name can be misread."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any

import mpmath
import sympy as sp

from symgeo.core.errors import MathError

Number = Any
Step = Callable[[list[Number]], Number]
HUGE_EXPONENT_BITS = 256


def _exp(x: Number) -> Number:
    # mpmath would try to store the exponent of exp(exp(1e9)) in full.
    if mpmath.mag(x) > HUGE_EXPONENT_BITS:
        return mpmath.inf if mpmath.re(x) > 0 else mpmath.mpf(0)
    return mpmath.exp(x)


def _power(base: Number, exponent: Number) -> Number:
    if base and mpmath.mag(exponent) > HUGE_EXPONENT_BITS:
        return _exp(exponent * mpmath.log(base))
    return base**exponent


def _erfc(x: Number) -> Number:
    # mpmath overflows on the way to a tail that `_exp` would call 0.
    if 2 * mpmath.mag(x) > HUGE_EXPONENT_BITS and not mpmath.im(x):
        return mpmath.mpf(0 if x > 0 else 2)
    return mpmath.erfc(x)


_SAME_NAME = """log sin cos tan cot sec csc sinh cosh tanh coth sech csch asin acos atan atan2 acot asec acsc asinh
acosh atanh acoth asech acsch gamma loggamma factorial binomial digamma zeta polylog lerchphi erf erfi erfinv besseli
besselj besselk bessely expint sign floor re im arg sinc harmonic airyai airybi legendre hermite li"""
FUNCTIONS: dict[str, Callable[..., Number]] = {name: getattr(mpmath, name) for name in _SAME_NAME.split()} | {
    "Add": lambda *terms: mpmath.fsum(terms),
    "Mul": lambda *factors: reduce(operator.mul, factors),
    "Pow": _power,
    "exp": _exp,
    "erfc": _erfc,
    "Abs": abs,
    "Max": max,
    "Min": min,
    "Mod": operator.mod,
    "ceiling": mpmath.ceil,
    "beta": lambda a, b=None: mpmath.beta(a, a if b is None else b),
    "polygamma": lambda order, x: mpmath.psi(int(order), x),
    "uppergamma": mpmath.gammainc,
    "lowergamma": lambda s, x: mpmath.gammainc(s, 0, x),
    "betainc": mpmath.betainc,
    "betainc_regularized": lambda a, b, x, y: mpmath.betainc(a, b, x, y, regularized=True),
    "RisingFactorial": mpmath.rf,
    "FallingFactorial": mpmath.ff,
    "Ei": mpmath.ei,
    "Si": mpmath.si,
    "Ci": mpmath.ci,
    "LambertW": lambda x, branch=0: mpmath.lambertw(x, int(branch)),
    "elliptic_k": mpmath.ellipk,
    "elliptic_e": mpmath.ellipe,
    "elliptic_f": mpmath.ellipf,
    "elliptic_pi": mpmath.ellippi,
    "hyper": mpmath.hyper,
    "Heaviside": lambda x, middle=0.5: mpmath.mpf(1 if x > 0 else 0 if x < 0 else middle),
    "KroneckerDelta": lambda a, b: mpmath.mpf(a == b),
    "Tuple": lambda *items: items,
    "TupleArg": lambda *items: items,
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
        return lambda values: values[factor] * _erfc(values[argument])
    if isinstance(node, sp.Piecewise | sp.Derivative | sp.Subs | sp.Integral | sp.Sum):
        symbols = sorted(node.free_symbols, key=sp.default_sort_key)
        function = _deferred(node, symbols)
        inputs = [slot_of(symbol) for symbol in symbols]
    elif type(node).__name__ in FUNCTIONS and not isinstance(node, sp.core.function.AppliedUndef):
        function, inputs = FUNCTIONS[type(node).__name__], [slot_of(argument) for argument in node.args]
    else:
        raise MathError(f"{node} has no numerical value")
    return lambda values: function(*[values[slot] for slot in inputs])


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
