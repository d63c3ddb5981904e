"""Special functions. Recurrences bring gamma, polygamma and Bessel functions to one argument or order each."""

from collections.abc import Callable
from fractions import Fraction
from math import factorial, floor
from typing import TYPE_CHECKING, Any

import sympy as sp
from sympy.core.function import AppliedUndef, ArgumentIndexError

from symgeo.algebra.element import Element
from symgeo.algebra.ring import Generator

if TYPE_CHECKING:
    from symgeo.algebra.field import Field

LONGEST_SHIFT = 64
_REWRITES: dict[Any, Callable[..., sp.Expr]] = {
    sp.factorial: lambda n: sp.gamma(n + 1),
    sp.binomial: lambda n, k: sp.gamma(n + 1) / (sp.gamma(k + 1) * sp.gamma(n - k + 1)),
    sp.beta: lambda a, b=None: sp.gamma(a) * sp.gamma(a if b is None else b) / sp.gamma(a + (a if b is None else b)),
    sp.RisingFactorial: lambda x, n: sp.gamma(x + n) / sp.gamma(x),
    sp.FallingFactorial: lambda x, n: sp.gamma(x + 1) / sp.gamma(x - n + 1),
    sp.loggamma: lambda x: sp.log(sp.gamma(x), evaluate=False),
    sp.digamma: lambda x: sp.polygamma(0, x),
    sp.trigamma: lambda x: sp.polygamma(1, x),
    sp.sinc: lambda x: sp.sin(x) / x,
    sp.Heaviside: lambda x, _=None: (1 + sp.sign(x)) / 2,
    sp.Max: lambda a, *rest: (a + sp.Max(*rest) + sp.Abs(a - sp.Max(*rest))) / 2,
    sp.Min: lambda a, *rest: (a + sp.Min(*rest) - sp.Abs(a - sp.Min(*rest))) / 2,
}
# Z(ν + 1) = a (2ν/z) Z(ν) + b Z(ν − 1)
_BESSEL_RECURRENCES = {sp.besseli: (-1, 1), sp.besselk: (1, 1), sp.besselj: (1, -1), sp.bessely: (1, -1)}
_ALWAYS_POSITIVE = (sp.besselk, sp.uppergamma, sp.elliptic_k)


class Special:
    def __init__(self, field: "Field") -> None:
        self.field = field
        self._atoms: dict[tuple[Any, ...], Element] = {}
        self._anchors: dict[Element, Element] = {}
        self._erf: dict[Element, Element] = {field.zero: field.zero}

    def convert(self, expr: sp.Basic) -> Element:
        field, function = self.field, expr.func
        if function in _REWRITES:
            return field(_REWRITES[function](*expr.args))
        if function is sp.gamma:
            return self.gamma(field(expr.args[0]))
        if function in (sp.erf, sp.erfc):
            return (self.erf if function is sp.erf else self.erfc)(field(expr.args[0]))
        if function is sp.polylog and expr.args[0].is_Integer:
            return self.polylog(int(expr.args[0]), field(expr.args[1]))
        if function is sp.expint and expr.args[0] == 1:
            return self.exponential_integral(field(expr.args[1]))
        if function is sp.polygamma and expr.args[0].is_Integer:
            return self.polygamma(int(expr.args[0]), field(expr.args[1]))
        if function in _BESSEL_RECURRENCES:
            return self.bessel(function, *map(field, expr.args))
        if function is sp.Piecewise and (case := self._decided_case(expr)) is not None:
            return field(case)
        if expr is sp.I:
            return field.new(Generator(expr, frozenset(), lambda _: field.zero, relation=(2, -field.one)))
        if isinstance(expr, sp.Function) and all(isinstance(argument, sp.Expr) for argument in expr.args):
            return self.atom(function, *map(field, expr.args))
        if not expr.free_symbols.isdisjoint(field.bindings):
            return field(expr.subs(field.bindings))
        if isinstance(expr, sp.Derivative) and (done := expr.doit(deep=False)) != expr:
            return field(done)
        positive = bool(expr.is_NumberSymbol)
        return field.new(Generator(expr, frozenset(expr.free_symbols), lambda s: field(expr.diff(s)), positive))

    def _decided_case(self, piecewise: sp.Piecewise) -> sp.Expr | None:
        for value, test in piecewise.args:
            if test is sp.true:
                return value
            if not isinstance(test, sp.Rel) or (sign := self.field(test.lhs - test.rhs).sign()) is None:
                return None
            if test.func(sign, 0):
                return value
        return sp.S.Zero

    def atom(self, function: Any, *arguments: Element, positive: bool = False) -> Element:
        """function(arguments) as a generator, differentiated by the chain rule, unless SymPy can evaluate it."""
        field, key = self.field, (function, *arguments)
        if key in self._atoms:
            return self._atoms[key]
        written = tuple(argument.to_sympy() for argument in arguments)
        field.known.update(zip(written, arguments))
        expr = function(*written)
        if (expr.func, expr.args) != (function, written):
            return field(expr)

        def derivative(symbol: sp.Symbol) -> Element:
            rates = [(place, argument.diff(symbol)) for place, argument in enumerate(arguments, 1)]
            return field.dot([(field(_partial(expr, place)), rate) for place, rate in rates if rate])

        symbols = frozenset().union(*(argument.symbols for argument in arguments))
        positive |= function in _ALWAYS_POSITIVE
        self._atoms[key] = field.new(Generator(expr, symbols, derivative, positive, function, arguments[-1]))
        return self._atoms[key]

    def erf(self, z: Element) -> Element:
        if z not in self._erf:
            written = z.to_sympy()
            self._new_error_function(sp.erf, -z if written.could_extract_minus_sign() else z)
        return self._erf[z]

    def erfc(self, z: Element) -> Element:
        """A tail that comes first is the generator, so that no formula has to cancel its way to it."""
        if z not in self._erf:
            self._new_error_function(sp.erfc, z)
        return 1 - self._erf[z]

    def _new_error_function(self, function: Any, z: Element) -> None:
        field, written, tail = self.field, z.to_sympy(), function is sp.erfc

        def derivative(symbol: sp.Symbol) -> Element:
            return z.diff(symbol) * field.powers.exp(-(z**2)) * (-2 if tail else 2) / field.sqrt(field(sp.pi))

        expr = 1 + sp.erf(-written) if tail and written.could_extract_minus_sign() else function(written)
        value = field.new(Generator(expr, z.symbols, derivative, tail, function, z))
        self._erf[z] = 1 - value if tail else value
        self._erf[-z] = -self._erf[z]

    def polylog(self, order: int, z: Element) -> Element:
        """Li_(s−1)(z) = z Li_s′(z), which is elementary from s = 1 down."""
        if order > 1:
            return self.atom(sp.polylog, self.field(order), z)
        if order == 1:
            return -self.field.powers.log(1 - z)
        ratio, n = z / (1 - z), -order
        stirling = sp.functions.combinatorial.numbers.stirling
        return self.field.sum(ratio ** (k + 1) * (factorial(k) * int(stirling(n + 1, k + 1))) for k in range(n + 1))

    def exponential_integral(self, z: Element) -> Element:
        """E₁(z), whose derivative is elementary."""
        field, key = self.field, (sp.expint, z)
        if key not in self._atoms:

            def derivative(symbol: sp.Symbol) -> Element:
                return -field.powers.exp(-z) * z.diff(symbol) / z

            generator = Generator(sp.expint(1, z.to_sympy()), z.symbols, derivative, True, sp.expint, z)
            self._atoms[key] = field.new(generator)
        return self._atoms[key]

    def gamma(self, z: Element) -> Element:
        """Γ(z + 1) = z Γ(z)."""
        anchor, steps = self._anchored(z)
        value = self.atom(sp.gamma, anchor, positive=anchor.sign() == 1)
        return value * self.field.product(point**direction for point, direction in steps)

    def polygamma(self, order: int, z: Element) -> Element:
        """ψ⁽ⁿ⁾(z + 1) = ψ⁽ⁿ⁾(z) + (−1)ⁿ n!/zⁿ⁺¹."""
        anchor, steps = self._anchored(z)
        poles = self.field.sum(point ** -(order + 1) * direction for point, direction in steps)
        return self.atom(sp.polygamma, self.field(order), anchor) + poles * ((-1) ** order * factorial(order))

    def _anchored(self, z: Element) -> tuple[Element, list[tuple[Element, int]]]:
        """The one argument that stands for all z + integer, and the points passed on the way from it to z."""
        reduced = z - whole_part(z)
        if reduced not in self._anchors:
            self._anchors[reduced] = next((w for w in (reduced, reduced + 1) if w.sign() == 1), z)
        anchor = self._anchors[reduced]
        shift = whole_part(z) - whole_part(anchor)
        if abs(shift) > LONGEST_SHIFT:
            return z, []
        return anchor, [(anchor + i, 1) for i in range(shift)] + [(z + i, -1) for i in range(-shift)]

    def bessel(self, function: Any, order: Element, z: Element) -> Element:
        a, b = _BESSEL_RECURRENCES[function]
        shift = whole_part(order)
        if function is sp.besselk and order.rational in (Fraction(1, 2), Fraction(-1, 2)):
            return self.field.sqrt(self.field(sp.pi) / (2 * z)) * self.field.powers.exp(-z)
        half_integer = function is sp.besselk and (order - shift).rational == Fraction(1, 2)
        if abs(shift) > LONGEST_SHIFT or shift == 0 or (shift == 1 and not half_integer):
            return self.atom(function, order, z, positive=function is sp.besseli and z.sign() == 1)
        toward = -1 if shift > 0 else 1
        near, far = (self.field(function((order + toward * n).to_sympy(), z.to_sympy())) for n in (1, 2))
        weight = 2 * a * (order + toward) / z
        return weight * near + far * b if shift > 0 else (far - weight * near) * b


def whole_part(z: Element) -> int:
    return next((floor(multiple) for multiple, term in z.summands() if term == 1), 0)


def _partial(expr: sp.Function, place: int) -> sp.Expr:
    """The derivative by one argument; left unevaluated where SymPy has none, or only a Meijer G-function."""
    try:
        partial = expr.fdiff(place)
    except ArgumentIndexError:
        partial = None
    if partial is None or (not isinstance(expr, AppliedUndef) and partial.has(sp.meijerg)):
        return sp.Function.fdiff(expr, place)
    return partial
