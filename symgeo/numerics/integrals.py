"""SymPy integrals and sums as mpmath functions. Those with the same limits share their nodes and sub-expressions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import pairwise, starmap
from typing import NamedTuple

import mpmath
import sympy as sp

from symgeo.core.errors import MathError
from symgeo.numerics import landmarks
from symgeo.numerics.charts import Chart, Place, per_precision
from symgeo.numerics.compiled import Number, compile_mpmath
from symgeo.numerics.landmarks import Curve, Peak
from symgeo.numerics.quadrature import GUARD_BITS, Estimate, Integrand, Unsettled, integrate, measured, size_of
from symgeo.numerics.summation import SHORT, add_up, summate

MOST_EVALUATIONS = 400_000
SPARE_BITS = 8
# Inner integrals are surveyed roughly, and only this far along the outer chart.
SURVEY_BITS, MARGINAL_REACH = 6, 20
_ELEMENTARY = (sp.exp, sp.log, sp.Abs, sp.Piecewise, sp.sin, sp.cos, sp.tan, sp.sinh, sp.cosh, sp.tanh)


class Limit(NamedTuple):
    variable: sp.Symbol
    lower: sp.Expr
    upper: sp.Expr
    integer: bool


def compile_integrals(integrals: Sequence[sp.Expr], symbols: Sequence[sp.Symbol]) -> Callable[..., list[Number]]:
    """A function from mpmath values of `symbols` to those of the integrals and sums, at the caller's precision.

    A value that is lost in rounding beside the integral of its absolute value, as that of an odd function is, is 0.
    """
    estimate = compile_estimates(integrals, symbols)

    def evaluate(*arguments: Number) -> list[Number]:
        goal = mpmath.mp.prec + SPARE_BITS
        values, sizes = estimate(arguments, goal)
        losses = [size - size_of(value) for value, size in zip(values, sizes) if size_of(value) > size - goal + 4]
        if max(losses, default=0) > SPARE_BITS:
            goal += int(max(losses))
            values, sizes = estimate(arguments, goal)
        return [+value if size_of(value) > size - goal + 4 else mpmath.mpf(0) for value, size in zip(values, sizes)]

    return evaluate


def compile_estimates(
    integrals: Sequence[sp.Expr], symbols: Sequence[sp.Symbol]
) -> Callable[[Sequence[Number], int], Estimate]:
    """A function from values of `symbols`, and a goal in bits, to the integrals and the sizes of their errors."""
    groups: dict[tuple[Limit, ...], dict[sp.Expr, sp.Expr]] = defaultdict(dict)
    for integral in integrals:
        integrand, limits = _unwrapped(integral)
        groups[limits][integral] = integrand
    batches = [(list(group), _Batch(list(group.values()), limits, symbols)) for limits, group in groups.items()]

    def estimate(arguments: Sequence[Number], goal: int) -> Estimate:
        found: dict[sp.Expr, tuple] = {}
        for members, batch in batches:
            found |= dict(zip(members, zip(*batch.estimate(arguments, goal))))
        return Estimate([found[integral][0] for integral in integrals], [found[integral][1] for integral in integrals])

    return estimate


def _unwrapped(node: sp.Expr) -> tuple[sp.Expr, tuple[Limit, ...]]:
    """The innermost integrand, and the limits from the outermost inward."""
    if not isinstance(node, sp.Integral | sp.Sum):
        return node, ()
    if any(len(limit) != 3 for limit in node.limits):
        raise MathError(f"{node} has no numerical value; give the integral both its limits")
    integrand, inner = _unwrapped(node.function)
    return integrand, (*(Limit(x, a, b, isinstance(node, sp.Sum)) for x, a, b in reversed(node.limits)), *inner)


class _Batch:
    """Integrands with the same limits."""

    def __init__(self, integrands: list[sp.Expr], limits: tuple[Limit, ...], symbols: Sequence[sp.Symbol]) -> None:
        self.limits = limits
        variables = {limit.variable for limit in limits}
        # Special functions of the parameters are costly at the thousands of bits that nodes near an end may need.
        bounds = [bound for limit in limits for bound in (limit.lower, limit.upper)]
        special = sp.Tuple(*integrands, *bounds).atoms(sp.Function)
        known = set(symbols) - variables
        frozen = {f: sp.Dummy() for f in special if not isinstance(f, _ELEMENTARY) and f.free_symbols <= known}
        guarded = {f for branch in sp.Tuple(*integrands).atoms(sp.Piecewise) for f in branch.atoms(sp.Function)}
        frozen = {f: name for f, name in frozen.items() if f not in guarded}
        self.frozen = compile_mpmath(frozen, symbols)
        self.axis = _Axis(
            [integrand.xreplace(frozen) for integrand in integrands],
            [
                limit._replace(lower=limit.lower.xreplace(frozen), upper=limit.upper.xreplace(frozen))
                for limit in limits
            ],
            [*symbols, *frozen.values()],
        )

    def estimate(self, arguments: Sequence[Number], goal: int) -> Estimate:
        with mpmath.workprec(2 * goal + GUARD_BITS):
            arguments = [*map(mpmath.mpmathify, arguments), *self.frozen(*map(mpmath.mpmathify, arguments))]
        try:
            with mpmath.workprec(goal + GUARD_BITS):
                return self.axis.estimate(arguments, goal, iter(range(MOST_EVALUATIONS)))
        except Unsettled as failure:
            kind = "sum" if all(limit.integer for limit in self.limits) else "integral"
            ranges = " and ".join(f"{limit.variable} from {limit.lower} to {limit.upper}" for limit in self.limits)
            raise MathError(f"the {kind} over {ranges} {failure}") from None


class _Axis:
    """The outermost variable of a batch; `inner` takes care of the others."""

    def __init__(self, integrands: list[sp.Expr], limits: list[Limit], symbols: list[sp.Symbol]) -> None:
        (x, lower, upper, self.integer), *rest = limits
        self.count = len(integrands)
        self.bounds = compile_mpmath([lower, upper], symbols)
        self.inner = _Axis(integrands, rest, [*symbols, x]) if rest else None
        self.integrands = _Sliced([] if rest else _shared_products(integrands), x, symbols)
        everything = [*integrands, *(limit.upper - limit.lower for limit in rest)]
        nodes = landmarks.parts(everything, x)
        switches, bases = (_on_edges(find(nodes), rest, x) for find in (landmarks.switches, landmarks.singular_bases))
        self.switches = [
            (_Sliced([switch], x, symbols), switch in switches) for switch in dict.fromkeys(switches + bases)
        ]
        humps = [reduce(_through_middle, reversed(rest), hump) for hump in landmarks.humps(nodes, integrands)]
        self.humps = [_Sliced([hump], x, symbols) for hump in dict.fromkeys(humps)]

    def estimate(self, arguments: list[Number], goal: int, budget: Iterator[int]) -> Estimate:
        bounds = per_precision(lambda: self.bounds(*arguments))
        lower, upper = (lambda: bounds()[0]), (lambda: bounds()[1])
        if not all(isinstance(bound, mpmath.mpf) and not mpmath.isnan(bound) for bound in bounds()):
            raise Unsettled("has a limit that is not a real number")
        integrand = self._integrand(arguments, goal + 4, budget)
        if self.integer:
            return self._sum(integrand, arguments, goal, budget, *map(_whole, bounds(), (mpmath.ceil, mpmath.floor)))
        if lower() == upper():
            return measured([mpmath.mpf(0)] * self.count)
        sign = 1 if lower() < upper() else -1
        cuts, peaks = self._survey(Chart(*(lower, upper)[::sign]), arguments, budget)
        values, sizes = integrate(integrand, cuts, peaks, goal)
        return Estimate([sign * value for value in values], sizes)

    def _sum(
        self, summand: Integrand, arguments: list[Number], goal: int, budget: Iterator[int], first: Number, last: Number
    ) -> Estimate:
        if last < first:
            return measured([mpmath.mpf(0)] * self.count)
        if last - first < SHORT:
            return add_up(summand, first, last)
        cuts, peaks = self._survey(Chart(lambda: first, lambda: last), arguments, budget)
        return summate(summand, first, last, [cut() for cut in cuts[1:-1]], peaks, goal)

    def _integrand(self, arguments: list[Number], goal: int, budget: Iterator[int]) -> Integrand:
        integrands = self.integrands.bound(arguments)

        def integrand(x: Number) -> Estimate:
            if self.inner:
                return self.inner.estimate([*arguments, x], goal, budget)
            if next(budget, None) is None:
                raise Unsettled(f"does not settle within {MOST_EVALUATIONS:,} evaluations; ask for fewer digits")
            return measured(integrands(x))

        return integrand

    def _survey(self, chart: Chart, arguments: list[Number], budget: Iterator[int]) -> tuple[list[Place], list[Peak]]:
        """The ends and the kinks between them, in order, and the peaks."""
        humps = [hump.curve(arguments) for hump in self.humps]
        marginals = [self._marginal(arguments, budget)] if self.inner else []
        # Twice the bits, so that a peak far narrower than its distance from the origin is still resolved.
        with mpmath.workprec(max(mpmath.mp.prec, 128)):
            cuts = [chart.lower, chart.upper]
            places = landmarks.grid(chart) if self.switches else []
            for switch, thorough in self.switches:
                for zero in landmarks.zeros(switch.curve(arguments), places, thorough):
                    if not any(mpmath.almosteq(zero(), cut(), 2**-100, 0) for cut in cuts if not mpmath.isinf(cut())):
                        cuts.append(zero)
                        places = sorted([*places, zero()])
            cuts.sort(key=lambda cut: cut())
            peaks = []
            for part in starmap(Chart, pairwise(cuts)):
                peaks += landmarks.peaks(humps, part) + landmarks.peaks(marginals, part, MARGINAL_REACH)
            return cuts, peaks

    def _marginal(self, arguments: list[Number], budget: Iterator[int]) -> Curve:
        """The rough size of the inner integrals, as a function of this variable."""
        rough = self._integrand(arguments, SURVEY_BITS, budget)

        def marginal(x: Number) -> Number:
            try:
                values = rough(mpmath.nint(x) if self.integer else x).values
            except Unsettled:
                return mpmath.mpf(0)
            return mpmath.norm(values, 1)

        return marginal


class _Sliced:
    """Expressions as functions of x, with every part that is free of x computed once for all the nodes."""

    def __init__(self, expressions: list[sp.Expr], x: sp.Symbol, symbols: list[sp.Symbol]) -> None:
        varying = landmarks.parts(expressions, x)
        # The branches of a Piecewise, and the body of an integral, must not be evaluated where they do not apply.
        lazy = (sp.Piecewise, sp.Integral, sp.Sum, sp.Derivative, sp.Subs)
        guarded = {part for node in varying if isinstance(node, lazy) for part in sp.preorder_traversal(node)}
        pieces = {*expressions, *(part for node in set(varying) - guarded for part in node.args)}
        constants = [part for part in pieces - {*varying, *symbols} if isinstance(part, sp.Expr)]
        self.constants = compile_mpmath(constants, symbols)
        self.function = compile_mpmath(expressions, [*symbols, *constants, x])

    def bound(self, arguments: list[Number]) -> Callable[[Number], list[Number]]:
        known = per_precision(lambda: [*arguments, *self.constants(*arguments)])
        return lambda x: self.function(*known(), x)

    def curve(self, arguments: list[Number]) -> Curve:
        function = self.bound(arguments)
        return lambda x: function(x)[0]


def _shared_products(integrands: list[sp.Expr]) -> list[sp.Expr]:
    """Each product regrouped with its commonest factors first, so that the density is multiplied out only once."""
    counts = Counter(factor for integrand in integrands for factor in sp.Mul.make_args(integrand))
    rank = {factor: position for position, (factor, _) in enumerate(counts.most_common())}
    products = (sorted(sp.Mul.make_args(integrand), key=rank.__getitem__) for integrand in integrands)
    return [reduce(lambda left, right: sp.Mul(left, right, evaluate=False), factors) for factors in products]


def _on_edges(expressions: list[sp.Expr], inner: list[Limit], x: sp.Symbol) -> list[sp.Expr]:
    """A kink in an inner variable shows in the outer one where it crosses an inner limit."""
    for variable, lower, upper, _ in reversed(inner):
        ends = [end for end in (lower, upper) if not end.is_infinite]
        crossing = [e.xreplace({variable: end}) for e in expressions if e.has(variable) for end in ends]
        expressions = [e for e in expressions if not e.has(variable)] + crossing
    return [e for e in expressions if x in e.free_symbols and not e.has(sp.zoo, sp.nan)]


def _through_middle(hump: sp.Expr, limit: Limit) -> sp.Expr:
    variable, lower, upper, _ = limit
    if lower.is_infinite:
        return hump.xreplace({variable: sp.Rational(1, 3) if upper.is_infinite else upper - 1})
    return hump.xreplace({variable: lower + 1 if upper.is_infinite else (lower + upper) / 2})


def _whole(bound: Number, inward: Callable[[Number], Number]) -> Number:
    if mpmath.isinf(bound):
        return bound
    return mpmath.nint(bound) if mpmath.almosteq(bound, mpmath.nint(bound)) else inward(bound)
