"""Forms of a formula that floating point can evaluate, as functions that SymPy can still differentiate."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

import sympy as sp
from sympy.core.function import ArgumentIndexError

from symgeo.core.expressions import is_transparent, nodes, rebuilt
from symgeo.core.formula import Formula
from symgeo.core.functions import derivative, entry_of
from symgeo.core.space import Domain


class Stable(sp.Function):
    """A function that only generated code has. `accuracy` is its relative error."""

    accuracy = 4e-16


class Size(Stable):
    """|x|, which SymPy leaves alone."""


class AtLeast(Stable):
    """The greater of two, or NaN if either is."""


class Expm1(Stable):
    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return self + 1


class Log1p(Stable):
    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return 1 / (1 + self.args[0])


class LogSum(Stable):
    """log(c₁ e^u₁ + c₂ e^u₂ + …), with the arguments c₁, u₁, c₂, u₂, …"""

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        pair, is_exponent = divmod(argindex - 1, 2)
        weight, exponent = self.args[2 * pair : 2 * pair + 2]
        return (weight if is_exponent else 1) * sp.exp(exponent - self)


class LogNormalCdf(Stable):
    accuracy = 1e-14

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return sp.exp(-(self.args[0] ** 2) / 2 - self) / sp.sqrt(2 * sp.pi)


class ScaledBesselI(Stable):
    """I_n(x) e^−|x|."""

    accuracy = 1e-14

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        if argindex == 1:
            raise ArgumentIndexError(self, argindex)
        n, x = self.args
        return (ScaledBesselI(n - 1, x) + ScaledBesselI(n + 1, x)) / 2 - sp.sign(x) * self


class GammaSign(Stable):
    """The sign of Γ(x)."""


class XLogY(Stable):
    """x log y, which is 0 where x is 0."""

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        x, y = self.args
        return XLogY(sp.sign(x), y) if argindex == 1 else x / AtLeast(y, sp.Float(1e-300))


def stabilised(formula: Formula) -> Formula:
    components = {entry: in_stable_form(entry) for entry in set(formula.components.values())}
    where = tuple((symbol, in_stable_form(definition)) for symbol, definition in formula.where)
    return replace(formula, components={i: components[entry] for i, entry in formula.components.items()}, where=where)


def in_stable_form(expr: sp.Basic) -> sp.Basic:
    @cache
    def rewritten(node: sp.Basic) -> sp.Basic:
        if isinstance(node, sp.Piecewise):
            return sp.Piecewise(*((rewritten(value), test) for value, test in node.args), evaluate=False)
        if not is_transparent(node):
            return node
        return _near_one(rebuilt(node, [rewritten(part) for part in node.args]))

    return rewritten(with_stable_logs(expr))


def _near_one(node: sp.Expr) -> sp.Expr:
    """eˣ − 1 and log(1 + x), which keep their digits for a small x."""
    if node.is_Add and len(node.args) == 2 and not node.is_number:
        constant, rest = sorted(node.args, key=lambda term: not term.is_Number)
        if constant in (1, -1) and isinstance(growth := -constant * rest, sp.exp):
            return -constant * Expm1(growth.exp)
    if isinstance(node, sp.log) and (argument := node.args[0]).is_Add and sp.S.One in argument.args:
        return Log1p(sp.Add(*(term for term in argument.args if term != 1), evaluate=False))
    return node


def slope(log_density: sp.Expr, coordinate: sp.Symbol) -> sp.Expr:
    """The derivative between kinks and jumps."""
    return derivative(log_density, coordinate)


def with_zero_log_zero(log_density: sp.Expr, domains: Mapping[sp.Symbol, Domain]) -> sp.Expr:
    """For the edge of a closed domain, where x^0 is 1 at x = 0."""
    if not any(any(domain.closed) and not domain.integer for domain in domains.values()):
        return log_density
    summands = []
    for term in sp.Add.make_args(log_density):
        logs = [factor for factor in sp.Mul.make_args(term) if isinstance(factor, sp.log) and not factor.is_number]
        summands.append(
            XLogY(term / logs[0], *logs[0].args) if len(logs) == 1 and not (term / logs[0]).is_number else term
        )
    return sp.Add(*summands)


def with_stable_logs(expr: sp.Basic) -> sp.Basic:
    """Logarithms of what overflows or underflows are taken without forming it."""
    logs = (node for node in nodes([expr]) if isinstance(node, sp.log))
    stable = {log: found for log in logs if (found := _stable_log(with_stable_logs(log.args[0]))) is not None}
    return expr.xreplace(stable) if stable else expr


def _stable_log(x: sp.Expr) -> sp.Expr | None:
    if isinstance(x, sp.cosh | sp.sech):
        return LogSum(sp.S.Half, x.args[0], sp.S.Half, -x.args[0]) * (1 if isinstance(x, sp.cosh) else -1)
    if isinstance(x, sp.besseli):
        return sp.log(ScaledBesselI(*x.args)) + abs(x.argument)
    if isinstance(x, sp.erfc):
        return sp.log(2) + LogNormalCdf(-sp.sqrt(2) * x.args[0])
    if not x.is_Add:
        return None
    constant, rest = x.as_coeff_Add()
    scale, function = rest.as_coeff_Mul()
    if isinstance(function, sp.erf) and constant == abs(scale):
        return sp.log(2 * constant) + LogNormalCdf(sp.sqrt(2) * function.args[0] * scale / constant)
    if isinstance(function, sp.exp) and constant == -scale:
        return None  # e^u − 1 is left to expm1
    pairs = [term.as_independent(sp.exp, as_Add=False) for term in x.args]
    if not all(all(isinstance(f, sp.exp) for f in sp.Mul.make_args(rest)) or rest == 1 for _, rest in pairs):
        return None
    exponents = [sp.Add(*(f.exp for f in sp.Mul.make_args(rest) if f != 1)) for _, rest in pairs]
    return LogSum(*(part for (c, _), u in zip(pairs, exponents) for part in (c, u))) if any(exponents) else None


def in_one_exponential(term: sp.Expr) -> sp.Expr:
    """A term of a series whose factorials and powers, each of which may overflow, meet as logarithms."""
    others, logs = [], []
    for factor in sp.Mul.make_args(term):
        base, exponent = factor.as_base_exp()
        if (entry := entry_of(base)) and entry.gamma_ratio and exponent.is_Integer:
            for arguments, power in zip(entry.gamma_ratio(*base.args), (exponent, -exponent)):
                logs += [power * sp.loggamma(x, evaluate=False) for x in arguments]
                others += [GammaSign(x) for x in arguments if power.is_odd and not x.is_positive]
        elif not exponent.is_Number:
            logs.append(exponent * sp.log(abs(base)))
            others.append(sp.sign(base) ** exponent)
        else:
            others.append(factor)
    return sp.Mul(*others, sp.exp(sp.Add(*logs), evaluate=False))
