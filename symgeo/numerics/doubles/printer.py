"""One formula as a NumPy expression. What SciPy cannot compute is refused by name."""

from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING

import sympy as sp
from sympy.core.function import AppliedUndef

from symgeo.core.errors import InputError
from symgeo.core.writing.anatomy import terms
from symgeo.core.writing.infix import InfixPrinter
from symgeo.core.writing.vocabulary import Vocabulary
from symgeo.numerics.doubles.stable import in_one_exponential

if TYPE_CHECKING:
    from symgeo.numerics.doubles.code import NumpyCode

_NUMPY = "exp sin cos tan sinh cosh tanh sign floor"
_SCIPY = "gamma beta digamma erf erfc erfi erfinv erfcinv zeta"
_RECIPROCALS = {"cot": "tan", "sec": "cos", "csc": "sin", "coth": "tanh", "sech": "cosh", "csch": "sinh"}
# The class name, with the number of arguments where that matters → its code.
FUNCTIONS = (
    {name: f"np.{name}({{}})" for name in _NUMPY.split()}
    | {name: f"special.{name}({{all}})" for name in _SCIPY.split()}
    | {f"a{name}": f"np.arc{name}({{all}})" for name in ("sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh")}
    | {name: f"(1/np.{other}({{}}))" for name, other in _RECIPROCALS.items()}
    | {f"a{name}": f"np.arc{other}(np.divide(1, {{}}))" for name, other in _RECIPROCALS.items()}
    | {
        "sinc": "np.sinc(({})/np.pi)",
        "Abs": "np.abs({})",
        "re": "np.real({})",
        "im": "np.imag({})",
        "ceiling": "np.ceil({})",
        "Mod": "np.mod({}, {})",
        "Heaviside": "np.heaviside({}, {})",
        "KroneckerDelta": "(1.0*np.equal({}, {}))",
        "loggamma": "special.gammaln({})",
        "factorial": "special.gamma({} + 1)",
        "binomial": "special.binom({}, {})",
        "RisingFactorial": "special.poch({}, {})",
        "FallingFactorial": "special.poch({0} - ({1}) + 1, {1})",
        "harmonic/1": "(special.digamma({} + 1) + np.euler_gamma)",
        "uppergamma": "(special.gamma({0})*special.gammaincc({0}, {1}))",
        "lowergamma": "(special.gamma({0})*special.gammainc({0}, {1}))",
        "betainc_regularized": "(special.betainc({0}, {1}, {3}) - special.betainc({0}, {1}, {2}))",
        "besseli": "special.iv({}, {})",
        "besselj": "special.jv({}, {})",
        "besselk": "special.kv({}, {})",
        "bessely": "special.yv({}, {})",
        "airyai": "special.airy({})[0]",
        "airyaiprime": "special.airy({})[1]",
        "Ei": "special.expi({})",
        "expint": "(np.exp(-({1}))*special.hyperu(1, 2 - ({0}), {1}))",
        "Si": "special.sici({})[0]",
        "Ci": "special.sici({})[1]",
        "LambertW": "special.lambertw({all}).real",
        "elliptic_k": "special.ellipk({})",
        "elliptic_f": "special.ellipkinc({}, {})",
        "elliptic_e/1": "special.ellipe({})",
        "elliptic_e/2": "special.ellipeinc({}, {})",
        "elliptic_pi/2": "_elliptic_pi({}, {})",
        "LogSum": "_log_sum({all})",
        "LogNormalCdf": "special.log_ndtr({})",
        "ScaledBesselI": "special.ive({}, {})",
        "GammaSign": "special.gammasgn({})",
        "XLogY": "special.xlogy({}, {})",
        "Modulus": "np.abs({})",
        "Not": "np.logical_not({})",
        "Pi": "np.pi",
        "Exp1": "np.e",
        "EulerGamma": "np.euler_gamma",
        "Catalan": "0.915965594177219",
        "GoldenRatio": "1.618033988749895",
        "ImaginaryUnit": "1j",
        "Infinity": "np.inf",
        "NegativeInfinity": "-np.inf",
        "NaN": "np.nan",
        "ComplexInfinity": "np.nan",
        "BooleanTrue": "True",
        "BooleanFalse": "False",
    }
)
FOLDS = {"Max": "np.maximum", "Min": "np.minimum", "And": "np.logical_and", "Or": "np.logical_or"}


class NumpyPrinter(InfixPrinter):
    SQRT = "np.sqrt"

    def __init__(self, code: "NumpyCode") -> None:
        super().__init__(Vocabulary())
        self.code = code

    def _print(self, expr: sp.Basic, **options: object) -> str:
        name = type(expr).__name__
        if isinstance(expr, AppliedUndef):
            raise InputError(f"{expr} is an undefined function, so it has no numerical value; write it out")
        if expr in self._texts or f"_print_{name}" in vars(NumpyPrinter) or expr.is_Add or expr.is_Mul or expr.is_Pow:
            return super()._print(expr)
        if expr.is_Rational or expr.is_Float:
            return self._number(expr)
        arguments = [self._print(argument) for argument in expr.args]
        if isinstance(expr, sp.Rel):
            return f"({arguments[0]} {expr.rel_op} {arguments[1]})"
        if name in FOLDS:
            return reduce(lambda a, b: f"{FOLDS[name]}({a}, {b})", arguments)
        if template := FUNCTIONS.get(name) or FUNCTIONS.get(f"{name}/{len(arguments)}"):
            return template.format(*arguments, all=", ".join(arguments))
        raise InputError(f"SciPy has no counterpart of {name}, so there is no NumPy code for it; --at evaluates it")

    def _number(self, number: sp.Number) -> str:
        # NumPy treats an integer of more than 64 bits as an object.
        small = number.is_Rational and max(abs(number.p), number.q) < 2**53
        return str(number) if small else repr(float(number)).replace("inf", "np.inf")

    def _print_Symbol(self, symbol: sp.Symbol) -> str:
        return self.code.identifiers.of(symbol)

    _print_Dummy = _print_Symbol

    def _print_Add(self, total: sp.Expr, order: object = None) -> str:
        if len(total.args) == 2 and not total.is_number:
            first, second = terms(total)
            if isinstance(first, sp.exp) and second == -1:
                return f"np.expm1({self._print(first.exp)})"
            if first == 1 and isinstance(-second, sp.exp):
                return f"-np.expm1({self._print((-second).exp)})"
        return super()._print_Add(total)

    def _print_log(self, log: sp.log) -> str:
        argument = log.args[0]
        if argument.is_Add and sp.S.One in argument.args and not any(isinstance(-t, sp.exp) for t in argument.args):
            rest = sp.Add(*(term for term in argument.args if term != 1), evaluate=False)
            return f"np.log1p({self._print(rest)})"
        return f"np.log({self._print(argument)})"

    def _print_polygamma(self, function: sp.polygamma) -> str:
        order, argument = map(self._print, function.args)
        return f"special.digamma({argument})" if order == "0" else f"special.polygamma({order}, {argument})"

    def _print_Piecewise(self, piecewise: sp.Piecewise) -> str:
        values, tests = (", ".join(map(self._print, column)) for column in zip(*piecewise.args))
        return f"np.select([{tests}], [{values}], np.nan)"

    def _print_hyper(self, function: sp.hyper) -> str:
        name = f"hyp{len(function.ap)}f{len(function.bq)}"
        if name not in ("hyp0f1", "hyp1f1", "hyp2f1"):
            return self._series(lambda k: function.argument**k / sp.factorial(k) * _rising(function, k))
        return f"special.{name}({', '.join(map(self._print, [*function.ap, *function.bq, function.argument]))})"

    def _print_polylog(self, function: sp.polylog) -> str:
        s, z = function.args
        return (
            f"special.spence({self._print(1 - z)})" if s == 2 else self._series(lambda k: z ** (k + 1) / (k + 1) ** s)
        )

    def _print_lerchphi(self, function: sp.lerchphi) -> str:
        z, s, a = function.args
        return self._series(lambda k: z**k / (k + a) ** s)

    def _series(self, term: Callable[[sp.Symbol], sp.Expr]) -> str:
        k = sp.Dummy("k", integer=True, nonnegative=True)
        return self._print(sp.Sum(term(k), (k, 0, sp.oo)))

    def _print_Integral(self, operator: sp.Integral | sp.Sum) -> str:
        if len(operator.limits) > 1 or operator.function.has(sp.Integral, sp.Sum):
            raise InputError(
                "a multiple integral or sum remains, and NumPy code has single ones only; --at evaluates it"
            )
        variable, lower, upper = operator.limits[0]
        series = isinstance(operator, sp.Sum)
        name, others = self.code.integrand(
            in_one_exponential(operator.function) if series else operator.function, variable
        )
        return (
            f"{'_sum' if series else '_integral'}({', '.join([name, self._print(lower), self._print(upper), *others])})"
        )

    _print_Sum = _print_Integral

    def _print_Derivative(self, derivative: sp.Derivative) -> str:
        """What SymPy cannot differentiate, such as a Bessel function by its order."""
        code = self._print(derivative.expr)
        for name in map(self._print, derivative.variables):
            code = f"_derivative(lambda {name}: {code}, {name})"
        return code

    def _print_Subs(self, subs: sp.Subs) -> str:
        variables, point = (", ".join(map(self._print, group)) for group in (subs.variables, subs.point))
        return f"(lambda {variables}: {self._print(subs.expr)})({point})"


def _rising(function: sp.hyper, k: sp.Symbol) -> sp.Expr:
    return sp.Mul(*(sp.rf(a, k) for a in function.ap)) / sp.Mul(*(sp.rf(b, k) for b in function.bq))
