"""The functions and constants that a formula can name. Each has numerical values, so that results can be checked."""

from collections.abc import Callable

import sympy as sp

from symgeo.core.errors import InputError
from symgeo.families.reading import limits
from symgeo.numerics.compiled import FUNCTIONS

CONSTANTS = {
    "e": sp.E,
    "pi": sp.pi,
    "π": sp.pi,
    "EulerGamma": sp.EulerGamma,
    "Catalan": sp.Catalan,
    "True": sp.true,
    "False": sp.false,
    **dict.fromkeys(["oo", "inf", "Inf", "Infinity", "infinity", "∞"], sp.oo),
}


def _multigamma(a: sp.Expr, size: sp.Expr) -> sp.Expr:
    if not (size.is_Integer and 0 < size <= limits.ARRAY_ENTRIES):
        raise InputError(f"the second argument of multigamma is a size, not {size}")
    return sp.pi ** (size * (size - 1) / 4) * sp.Mul(*(sp.gamma(a - sp.Rational(j, 2)) for j in range(size)))


def _power(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    limits.check_power(base, exponent)
    return base**exponent


def _exp(exponent: sp.Expr) -> sp.Expr:
    # SymPy turns exp(c·log b) into b^c.
    for term in sp.Add.make_args(exponent):
        factor, rest = term.as_coeff_Mul()
        for logarithm in rest.atoms(sp.log):
            limits.check_power(logarithm.args[0], factor)
    return sp.exp(exponent)


_SYNONYMS = {
    "ln": "log",
    "abs": "Abs",
    "Gamma": "gamma",
    "Γ": "gamma",
    "Beta": "beta",
    "B": "beta",
    "lgamma": "loggamma",
    "gammaln": "loggamma",
    "psi": "digamma",
    "ψ": "digamma",
    "ζ": "zeta",
    "choose": "binomial",
    "max": "Max",
    "min": "Min",
    "sgn": "sign",
    "ceil": "ceiling",
    "rf": "RisingFactorial",
    "ff": "FallingFactorial",
    **{f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
}
_STRUCTURAL = ("Add", "Mul", "Tuple", "TupleArg", "And", "Or", "Not", "hyper")
SCALAR_FUNCTIONS: dict[str, Callable[..., sp.Basic]] = {
    **{name: getattr(sp, name) for name in FUNCTIONS if name not in _STRUCTURAL},
    **{name: getattr(sp, name) for name in ("Eq", "Ne", "Lt", "Le", "Gt", "Ge", "trigamma")},
    **{name: getattr(sp, meant) for name, meant in _SYNONYMS.items()},
    "exp": _exp,
    "Pow": _power,
    "pow": _power,
    "sqrt": lambda x: sp.sqrt(x),
    "cbrt": lambda x: sp.cbrt(x),
    "root": lambda x, degree: _power(x, 1 / degree),
    "Rational": lambda p, q: p / q,
    "log1p": lambda x: sp.log(1 + x),
    "expm1": lambda x: _exp(x) - 1,
    "log2": lambda x: sp.log(x) / sp.log(2),
    "log10": lambda x: sp.log(x) / sp.log(10),
    "logit": lambda x: sp.log(x / (1 - x)),
    **dict.fromkeys(["sigmoid", "expit"], lambda x: 1 / (1 + _exp(-x))),
    "Phi": lambda x: (1 + sp.erf(x / sp.sqrt(2))) / 2,
    "multigamma": _multigamma,
}
# SymPy works these out for whole numbers, at a cost that grows with the number. The others leave a number as it is.
_FACTORIALS = ("gamma", "loggamma", "factorial", "binomial", "beta")
_ORDERS = ("RisingFactorial", "FallingFactorial", "legendre", "hermite", "besseli", "besselj", "besselk", "bessely")
_SERIES = ("digamma", "trigamma", "polygamma", "zeta", "harmonic", "uppergamma", "lowergamma", "expint", "polylog")
LARGEST_ARGUMENT = {
    **{getattr(sp, name): limits.EXPONENT for name in _FACTORIALS},
    **{getattr(sp, name): 100 for name in (*_SERIES, *_ORDERS)},
    _multigamma: 100,
}


def apply(name: str, arguments: list[sp.Expr]) -> sp.Basic:
    function = SCALAR_FUNCTIONS[name]
    largest = LARGEST_ARGUMENT.get(function)
    if largest and any(argument.is_Rational and abs(argument) > largest for argument in arguments):
        raise limits.past(f"a number in {name}(...)", largest)
    try:
        return function(*arguments)
    except InputError:
        raise
    except (TypeError, ValueError, IndexError, ArithmeticError) as error:
        raise InputError(f"{name} cannot take the arguments ({', '.join(map(str, arguments))[:80]})") from error
