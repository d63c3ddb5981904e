"""A potential ψ: ∫ p^(1−s) q^s = exp(ψ((1−s)θ₁ + sθ₂) − (1−s)ψ(θ₁) − sψ(θ₂)), and its derivatives in s."""

from collections.abc import Mapping
from dataclasses import dataclass

import mpmath
import sympy as sp

from symgeo.core.errors import InputError
from symgeo.core.formula import Conditional
from symgeo.core.functions import substitute
from symgeo.core.pair import Pair
from symgeo.core.space import Point, Space
from symgeo.numerics.compiled import compile_mpmath
from symgeo.numerics.evaluation import holds
from symgeo.tools.divergences.terms import terms_of

STEPS_TO_MIXTURE = 200


@dataclass(frozen=True)
class Potentials:
    """`natural` gives each natural parameter, a coordinate of `space`, in the coordinates of the family."""

    psi: sp.Expr
    space: Space
    natural: Mapping[sp.Symbol, sp.Expr]
    conditions: tuple[sp.Rel, ...] = ()

    def f_divergence(self, f: sp.Expr, pair: Pair, point: Point) -> Conditional[sp.Expr]:
        if (terms := terms_of(f)) is None:
            raise InputError(
                "a potential gives only the f-divergences whose f is a sum of terms u^s*log(u)^k; declare the density"
            )
        first, second = (
            {t: image.xreplace(end) for t, image in self.natural.items()} for end in (pair.first, pair.second)
        )
        s = sp.Dummy("s", real=True)
        mixture = {theta: (1 - s) * first[theta] + s * second[theta] for theta in self.natural}
        exponent = (
            substitute(self.psi, mixture) - (1 - s) * substitute(self.psi, first) - s * substitute(self.psi, second)
        )
        conditions = []
        for power in (term.power for term in terms if term.power.is_number and not 0 <= term.power <= 1):
            bounds = [rule.xreplace(mixture).xreplace({s: power}) for rule in self.space.inequalities]
            bounds = [rule for rule in bounds if rule is not sp.true]
            inside = not point or all(rule is not sp.false and holds(rule, point) for rule in bounds)
            if not (inside or _is_convex_up_to(power, exponent.xreplace(point), s)):
                return Conditional(sp.oo)
            conditions += [] if point else bounds
        total = sp.Add(*(c * substitute(sp.exp(exponent).diff(s, k), {s: power}) for c, power, k in terms))
        return Conditional(substitute(total, point), tuple(dict.fromkeys(conditions)))


def _is_convex_up_to(end: sp.Expr, exponent: sp.Expr, s: sp.Symbol) -> bool:
    """Beyond the declared domain, ψ is still the log-partition function for as long as it stays real and convex."""
    function = compile_mpmath([exponent], [s])
    with mpmath.workdps(30):
        try:
            values = [function(mpmath.mpf(float(end)) * k / STEPS_TO_MIXTURE)[0] for k in range(STEPS_TO_MIXTURE + 1)]
        except (ArithmeticError, ValueError):
            return False
        if not all(mpmath.isfinite(value) and not mpmath.im(value) for value in values):
            return False
        return all(a + c > 2 * b for a, b, c in zip(values, values[1:], values[2:]))
