"""The integrals of a formula as elements of a field: reduced where possible, and otherwise named."""

from collections.abc import Iterator
from functools import cached_property

import sympy as sp
from sympy.functions.elementary.hyperbolic import HyperbolicFunction

from symgeo.algebra import Element, Field
from symgeo.core.errors import InputError
from symgeo.core.progress import stage
from symgeo.core.space import Space
from symgeo.integrals.elliptic.check import agrees_with_quadrature
from symgeo.integrals.elliptic.periods import Irreducible, Periods
from symgeo.integrals.elliptic.spelling import Spelling
from symgeo.integrals.elliptic.substitution import Algebraic, algebraic, field_over, without_inner_integral

Order = tuple[sp.Symbol, ...]
KINKS = (sp.Abs, sp.sign, sp.Heaviside, sp.Max, sp.Min, sp.Piecewise)


def with_integrals(formula: sp.Expr, space: Space, taken: set[str]) -> Element:
    """`formula` in a field of its own, where its integrals can be differentiated. New names avoid `taken`.

    The field works in exponentials. Unlike sinh and cosh they obey no relation, so factors and squares are all seen.
    """
    formula = formula.rewrite([sp.asinh, sp.acosh, sp.atanh, sp.acoth], sp.log)
    growths = [f for f in formula.atoms(sp.exp, HyperbolicFunction) if f.free_symbols <= space.domains.keys()]
    field = Field.suited_to(sp.ordered(g for g in growths if not g.has(sp.Integral)), space, hyperbolic=False)
    bound = {variable.name for integral in formula.atoms(sp.Integral) for variable in integral.variables}
    field.names.taken |= taken | bound
    periods = Periods(field)
    with stage("reducing the integrals"):
        for integral in _outermost(formula):
            field.known[integral] = _Derivatives(_flattened(integral), periods)[()]
        value = field(formula)
        gradient = [value.diff(coordinate) for coordinate in space.coordinates]
    field.display = Spelling(field, gradient, periods.spelled)
    return value


class _Derivatives:
    """One integral and its derivatives, by the parameters in `order`."""

    def __init__(self, declared: sp.Integral, periods: Periods) -> None:
        self.declared, self.periods, self.field = declared, periods, periods.field
        self._values: dict[Order, Element] = {}

    def __getitem__(self, order: Order) -> Element:
        order = tuple(sp.ordered(order))
        if order not in self._values:
            value = self._reduced(order)
            self._values[order] = self._named(order) if value is None else value
        return self._values[order]

    @cached_property
    def _shortened(self) -> sp.Integral:
        return without_inner_integral(self.declared, self.field)

    @cached_property
    def _algebraic(self) -> Algebraic | None:
        return algebraic(self._shortened, self.field)

    @cached_property
    def _has_moving_kink(self) -> bool:
        """Under the sign, a derivative misses what a jump that moves with the parameters sweeps over."""
        integral = self._shortened
        variables = set(integral.variables)
        kinks = [
            k for k in integral.function.atoms(*KINKS) if k.free_symbols & variables and k.free_symbols - variables
        ]
        if not kinks:
            return False
        inner = field_over(self.field, integral.limits, integral.function)
        generators = [g for kink in kinks for g in inner(kink).generators if g.expr.has(*KINKS)]
        return any(g.symbols & variables and g.symbols - variables for g in generators)

    def _reduced(self, order: Order) -> Element | None:
        # One derivative frees a logarithm; what is still not algebraic then never will be.
        if len(order) > 1 or (integral := self._algebraic) is None:
            return None
        if order and self._has_moving_kink and self._shortened.function.has(sp.sign, sp.Heaviside, sp.Piecewise):
            return None
        try:
            value = self.periods.integrate(integral.diff(*order) if order else integral)
        except Irreducible:
            return None
        declared = sp.Integral(_differentiated(self.declared.function, order), *self.declared.limits)
        return value if agrees_with_quadrature(value, declared) else None

    def _named(self, order: Order) -> Element:
        integral = self._shortened if order else self.declared
        symbols = frozenset(integral.free_symbols)
        if any(end.free_symbols for _, *ends in integral.limits for end in ends) and not self._has_moving_kink:
            return self._named_with_moving_ends(symbols)
        if order and self._has_moving_kink:
            definition = sp.Derivative(integral, *order)
        elif (integrand := _differentiated(integral.function, order)) == 0:
            return self.field.zero
        else:
            definition = sp.Integral(integrand, *integral.limits)
        name = self._name + "".join(f"_{parameter.name}" for parameter in order)
        return self.field.names.define(name, lambda: definition, symbols, lambda s: self[(*order, s)])

    def _named_with_moving_ends(self, symbols: frozenset[sp.Symbol]) -> Element:
        def derivative(parameter: sp.Symbol) -> Element:
            leibniz = self.declared.diff(parameter)
            for integral in _outermost(leibniz):
                if integral not in self.field.known:
                    self.field.known[integral] = _Derivatives(integral, self.periods)[()]
            return self.field(leibniz)

        return self.field.names.define(self._name, lambda: self.declared, symbols, derivative)

    @cached_property
    def _name(self) -> str:
        return self.field.names.numbered("I")


def _differentiated(integrand: sp.Expr, order: Order) -> sp.Expr:
    for parameter in order:
        integrand = integrand.diff(parameter)
    return integrand


def _outermost(expr: sp.Basic) -> Iterator[sp.Integral]:
    if isinstance(expr, sp.Integral):
        yield expr
    else:
        for argument in expr.args:
            yield from _outermost(argument)


def _flattened(integral: sp.Integral) -> sp.Integral:
    """∫ c ∫ f as ∫∫ c f."""
    if any(len(limit) != 3 for limit in integral.limits):
        raise InputError(f"{integral} has no limits; write Integral(f, (t, lower, upper))")
    factor, inner = integral.function.as_independent(sp.Integral, as_Add=False)
    if not isinstance(inner, sp.Integral) or factor.has(*inner.variables):
        return integral
    inner = _flattened(inner)
    return sp.Integral(factor * inner.function, *inner.limits, *integral.limits)
