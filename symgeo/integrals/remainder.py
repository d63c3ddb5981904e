"""What has no closed form: named integrals and sums, which are differentiated under the sign."""

from collections.abc import Iterator, Mapping

import sympy as sp

from symgeo.algebra import Element, Field
from symgeo.core.errors import MathError
from symgeo.core.names import unused_name
from symgeo.core.space import Domain, Space
from symgeo.integrals.chart import HALF_LINE, LINE, Chart, variable
from symgeo.integrals.named import IntegralFamily
from symgeo.integrals.substitutions import substitutions


class Remainder(IntegralFamily[Element]):
    """Integrals against one weight, in variables whose limits do not move and which absorb what parameters they can."""

    def __init__(self, log_weight: Element, variables: Mapping[sp.Symbol, Domain], space: Space, target: Field) -> None:
        super().__init__(target)
        self._charts: list[Chart] = []
        others = dict(variables)
        for x, domain in reversed(list(variables.items())):
            del others[x]
            if domain.integer and domain.free_symbols & set(space.coordinates):
                raise MathError(f"the family is not regular: the range of {x} moves with the parameters")
            chart = Chart.standard(log_weight, x, domain, space.extended(others))
            if len(variables) == 1:
                chart = _with_fewest_parameters(chart)
            self._charts.append(chart)
            others, log_weight = others | {chart.u: chart.domain}, chart.log_weight
        self.field, self._variables = log_weight.field, [chart.u for chart in self._charts]
        moving, self._scale = self._split(log_weight)
        self._log_weight, self._weight = moving, self.field.powers.exp(moving)
        self._mirrors = [{c.u: -c.u} for c in self._charts if c.domain == LINE and self._is_even(c.u)]

    def integral(self, function: Element) -> Element:
        for chart in self._charts:
            function = chart.pull(function)
        return self._multiple(function) * self.target.adopt(self.field.powers.exp(self._scale))

    def _split(self, log_weight: Element) -> tuple[Element, Element]:
        """The part of a logarithm that depends on the variables, and the part that does not."""
        fixed = self.field.sum(
            term * c for c, term in log_weight.summands() if term.symbols.isdisjoint(self._variables)
        )
        return log_weight - fixed, fixed

    def _is_even(self, u: sp.Symbol) -> bool:
        return self.field.substitute(self._weight, {u: -u}) == self._weight

    def _multiple(self, function: Element) -> Element:
        """The integral as a multiple of a member, whose integrand has no constant factor."""
        if not function or any(self.field.substitute(function, mirror) == -function for mirror in self._mirrors):
            return self.target.zero
        moving = {f: n for f, n in function.factors()[1].items() if not f.symbols.isdisjoint(self._variables)}
        integrand = self.field.product(f**n for f, n in moving.items())
        return self.target.adopt(function / integrand) * self[integrand]

    def value(self, member: Element) -> Element:
        symbols = (member.symbols | self._log_weight.symbols) - set(self._variables)
        name = self.target.names.numbered("S" if self._charts[0].domain.integer else "I")
        return self.named(member, name, lambda: self._written(member), symbols)

    def derivative(self, member: Element, parameter: sp.Symbol) -> Element:
        self._refuse_moving_kink(member, parameter)
        return self._multiple(member.diff(parameter) + member * self._log_weight.diff(parameter))

    def _refuse_moving_kink(self, integrand: Element, symbol: sp.Symbol) -> None:
        for generator in integrand.generators:
            if (
                generator.function is sp.sign
                and {symbol} < generator.symbols
                and generator.symbols & {*self._variables}
            ):
                raise MathError(f"the density has a kink that moves with {symbol}; write it with Abs or Piecewise")

    def _written(self, integrand: Element) -> sp.Expr:
        names: dict[sp.Symbol, sp.Symbol] = {}
        for u in reversed(self._variables):
            # A sum keeps the user's own index, which no other name can be.
            taken = {symbol.name for symbol in names.values()} | (set() if u.is_integer else self.target.names.taken)
            names[u] = sp.Symbol(unused_name(u.name, taken), **u.assumptions0)
        expr = (integrand * self._weight).to_sympy().xreplace(names)
        for chart in self._charts:
            domain = chart.domain.substituted(names)
            expr = (sp.Sum if domain.integer else sp.Integral)(expr, (names[chart.u], domain.lower, domain.upper))
        return expr


def _with_fewest_parameters(chart: Chart) -> Chart:
    """With a location, a scale or a power absorbed in the variable, the integrals do not depend on it."""
    before = _parameters(chart)
    simpler = (candidate for candidate in _absorptions(chart) if _parameters(candidate) < before)
    return _with_fewest_parameters(found) if before and (found := next(simpler, None)) else chart


def _parameters(chart: Chart) -> frozenset[sp.Symbol]:
    return chart.log_weight.diff(chart.u).symbols - {chart.u}


def _absorptions(chart: Chart) -> Iterator[Chart]:
    slope, v = chart.log_weight.diff(chart.u), variable(chart.domain)
    for symbol in sorted(_parameters(chart), key=str) if chart.domain in (LINE, HALF_LINE) else ():
        # The weight's symmetry shows in how the parameter moves it: along u, or along a dilation of u.
        response = slope.diff(symbol)
        shift = response / bend if (bend := slope.diff(chart.u)) else chart.variable
        if chart.domain == LINE and shift.rational:
            yield chart.changed(v - shift.to_sympy() * symbol, v, LINE, "a shift")
        stretch = response / dilation if (dilation := slope + chart.variable * bend) else chart.field.zero
        if (power := (stretch * chart.field(symbol)).rational) and chart.field(symbol).sign() == 1:
            yield chart.changed(v * symbol ** -sp.Rational(power), v, chart.domain, "a scale")
        elif stretch.rational:
            yield chart.changed(v * sp.exp(-stretch.to_sympy() * symbol), v, chart.domain, "a scale")
    yield from (charts[0] for charts in substitutions(chart) if len(charts) == 1)
