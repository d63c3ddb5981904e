"""Laws by cdf, hazard or quantile, truncated, censored or with atoms, against quadrature over SciPy's own laws."""

import numpy as np
import pytest
from scipy import integrate, stats
from support import domains, sweep

import symgeo

STEP = 1e-5
NORMAL = "density", "exp(-(x - a)^2/(2*b^2))/(b*sqrt(2*pi))", "x: real", "a: real; b: positive"
PAIR = "a: positive; b: positive"
LOG_NORMAL = "density", "exp(-(log(x) - a)^2/(2*b^2))/(x*b*sqrt(2*pi))", "x: positive", "a: real; b: positive"
GAMMA = "density", "x^(a - 1)*exp(-x/b)/(gamma(a)*b^a)", "x: positive", PAIR
WEIBULL = "hazard", "a/b*(x/b)^(a - 1)", "x: positive", PAIR
LOG_LOGISTIC = "cdf", "1/(1 + (x/b)^(-a))", "x: positive", PAIR
POISSON = "density", "exp(-a)*a^x/x!", "x: 0..oo", "a: positive"
EXPONENTIAL = "survival", "exp(-a*x)", "x: positive", "a: positive"
MIXED = "a: positive; b: (0, 1)"


class ByHazard:
    def __init__(self, hazard, cumulative):
        self.hazard, self.cumulative = hazard, cumulative

    def pdf(self, x):
        return self.hazard(x) * self.sf(x)

    def sf(self, x):
        return np.exp(-self.cumulative(x))

    def support(self):
        return 0, 12


def weibull(a, b):
    return stats.weibull_min(a, scale=b)


def fisk(a, b):
    return stats.fisk(a, scale=b)


def gamma(a, b):
    return stats.gamma(a, scale=b)


def recorded(law, left=None, right=None, window=(-np.inf, np.inf), atoms=lambda *_: [], follow_up=None):
    """The ends of the range that is seen, and for given parameters the densities on it and the point masses."""

    def of(*theta):
        member, extra = law(*theta), atoms(*theta)
        share = (1 - sum(extra)) / (member.sf(max(window[0], member.support()[0])) - member.sf(min(window[1], 1e9)))
        masses = [share * (member.sf(window[0]) - member.sf(left))] if left is not None else []
        masses += [share * (member.sf(right) - member.sf(window[1]))] if right is not None else []
        densities = [lambda x: share * member.pdf(x) * (follow_up.sf(x) if follow_up else 1)]
        densities += [lambda x: member.sf(x) * follow_up.pdf(x)] if follow_up else []
        lower = max(window[0], member.support()[0]) if left is None else left
        upper = min(window[1], member.support()[1]) if right is None else right
        return (lower, upper), densities, np.array([*masses, *extra])

    return of


def listed(masses):
    return lambda *theta: ((0, 0), [], np.array(masses(*theta)))


def moments(family, theta):
    """g and T, flattened into one row."""
    shifts = STEP * np.eye(len(theta))
    centre, pairs = family(*theta), [(family(*(theta + h)), family(*(theta - h))) for h in shifts]

    def products(value):
        p = value(centre)
        s = np.array([(value(up) - value(down)) / (2 * STEP * p) if p > 1e-200 else 0 for up, down in pairs])
        return p * np.concatenate([np.einsum("i,j", s, s).ravel(), np.einsum("i,j,k", s, s, s).ravel()])

    total = sum(products(lambda member, n=n: member[2][n]) for n in range(len(centre[2])))
    for n in range(len(centre[1])):
        total += integrate.quad_vec(lambda x, n=n: products(lambda m: m[1][n](x)), *centre[0], epsrel=1e-7)[0]
    return total


def declared(kind, formula, variables, parameters, **options):
    return getattr(symgeo, f"from_{kind}")(formula, domains(variables), domains(parameters), **options)


def limits(**censor):
    return {"censor": censor}


COUNTS = np.arange(80)
# Each case: the law, its options, the reference, the parameters, and whether g and T must have a closed form.
CASES = {
    "tobit": (NORMAL, limits(left=0), recorded(stats.norm, left=0), (0.5, 1.5), True),
    "both limits": (NORMAL, limits(left=-1, right=2), recorded(stats.norm, -1, 2), (0.5, 1.5), True),
    "log-normal": (
        LOG_NORMAL,
        limits(right=3),
        recorded(lambda a, b: stats.lognorm(b, scale=np.exp(a)), right=3),
        (0.5, 0.75),
        True,
    ),
    "log-logistic": (LOG_LOGISTIC, limits(right=3), recorded(fisk, right=3), (2.5, 2), False),
    "gamma": (GAMMA, limits(right=3), recorded(gamma, right=3), (2.5, 2), True),
    "gamma on the left": (GAMMA, limits(left=1), recorded(gamma, left=1), (2.5, 2), True),
    "weibull": (WEIBULL, limits(right=3), recorded(weibull, right=3), (2.5, 2), True),
    "late entry": (
        WEIBULL,
        {"truncate": "(1, oo)", **limits(right=3)},
        recorded(weibull, right=3, window=(1, np.inf)),
        (2.5, 2),
        True,
    ),
    "window and limit": (
        NORMAL,
        {"truncate": "(0, 4)", **limits(left=1)},
        recorded(stats.norm, left=1, window=(0, 4)),
        (0.5, 1.5),
        True,
    ),
    "truncated gamma": (GAMMA, {"truncate": (0, 3)}, recorded(gamma, window=(0, 3)), (2.5, 2), True),
    "random time": (WEIBULL, limits(survival="exp(-x)"), recorded(weibull, follow_up=stats.expon()), (2.5, 2), False),
    "uniform time": (
        EXPONENTIAL,
        limits(survival="Max(0, 1 - x/3)"),
        recorded(lambda a: stats.expon(scale=1 / a), follow_up=stats.uniform(0, 3)),
        (0.5,),
        True,
    ),
    "linear hazard": (
        ("hazard", "a + b*x", "x: positive", PAIR),
        {},
        recorded(lambda a, b: ByHazard(lambda x: a + b * x, lambda x: a * x + b * x * x / 2)),
        (0.5, 1.5),
        False,
    ),
    "makeham": (
        ("hazard", "a + b*exp(x/2)", "x: positive", PAIR),
        {},
        recorded(
            lambda a, b: ByHazard(lambda x: a + b * np.exp(x / 2), lambda x: a * x + 2 * b * np.expm1(min(x, 99) / 2))
        ),
        (0.5, 0.25),
        False,
    ),
    "steps of hazard": (
        ("hazard", "Piecewise((a, x < 2), (b, True))", "x: positive", PAIR),
        {},
        recorded(lambda a, b: ByHazard(lambda x: a if x < 2 else b, lambda x: a * min(x, 2) + b * max(x - 2, 0))),
        (0.5, 2.5),
        True,
    ),
    "weibull quantile": (
        ("quantile", "b*(-log(1 - u))^(1/a)", "u: (0, 1)", PAIR),
        limits(right=3),
        recorded(weibull, right=3),
        (2.5, 2),
        True,
    ),
    "tukey": (
        ("quantile", "(u^a - (1 - u)^a)/a", "u: (0, 1)", "a: negative"),
        {},
        recorded(stats.tukeylambda, window=(-300, 300)),
        (-0.125,),
        False,
    ),
    "spike and slab": (
        ("density", "(1 - b)*exp(-(x - a)^2/2)/sqrt(2*pi)", "x: real", MIXED),
        {"atoms": {0: "b"}},
        recorded(lambda a, b: stats.norm(a), atoms=lambda a, b: [b]),
        (0.5, 0.25),
        True,
    ),
    "both ends": (
        ("density", "(1 - b)*a*x^(a - 1)", "x: (0, 1)", MIXED),
        {"atoms": {0: "b^2", 1: "b*(1 - b)"}},
        recorded(lambda a, b: stats.beta(a, 1), atoms=lambda a, b: [b * b, b * (1 - b)]),
        (2.5, 0.25),
        True,
    ),
    "no zeros": (
        POISSON,
        {"truncate": "1..oo"},
        listed(lambda a: stats.poisson.pmf(COUNTS[1:], a) / stats.poisson.sf(0, a)),
        (1.5,),
        True,
    ),
    "three or more": (
        POISSON,
        limits(right=3),
        listed(lambda a: [*stats.poisson.pmf([0, 1, 2], a), stats.poisson.sf(2, a)]),
        (1.5,),
        True,
    ),
    "one or fewer": (
        POISSON,
        limits(left=1),
        listed(lambda a: [stats.poisson.cdf(1, a), *stats.poisson.pmf(COUNTS[2:], a)]),
        (1.5,),
        True,
    ),
    "more zeros": (
        ("density", "(1 - b)*exp(-a)*a^x/x!", "x: 0..oo", MIXED),
        {"atoms": {0: "b"}},
        listed(lambda a, b: (1 - b) * stats.poisson.pmf(COUNTS, a) + b * (COUNTS == 0)),
        (1.5, 0.25),
        True,
    ),
    "integer hazard": (
        ("hazard", "a", "x: 1..oo", "a: (0, 1)"),
        {},
        listed(lambda a: stats.geom.pmf(COUNTS, a)),
        (0.5,),
        True,
    ),
    "falling integer hazard": (
        ("hazard", "a/(a + x)", "x: 1..oo", "a: positive"),
        limits(right=4),
        listed(lambda a: [*stats.yulesimon.pmf([1, 2, 3], a), stats.yulesimon.sf(3, a)]),
        (2.5,),
        True,
    ),
    "integer cdf": (
        ("cdf", "1 - (1 - a)^x", "x: 1..oo", "a: (0, 1)"),
        {},
        listed(lambda a: stats.geom.pmf(COUNTS, a)),
        (0.5,),
        True,
    ),
}
QUICK = "tobit", "late entry", "uniform time", "spike and slab", "both ends", "more zeros", "no zeros", "integer hazard"


@pytest.mark.parametrize("name", sweep(CASES, lambda name: name not in QUICK))
def test_against_quadrature(name):
    law, options, reference, theta, is_closed = CASES[name]
    manifold = declared(*law, **options)
    point = dict(zip("ab", map(str, theta)))
    quantities = "metric", "amari_chentsov"
    found = [
        np.array(manifold.evaluate(quantity, point, digits=8).tolist(), dtype=float).ravel() for quantity in quantities
    ]
    assert np.concatenate(found) == pytest.approx(moments(reference, np.array(theta)), rel=2e-5, abs=1e-6)
    assert not is_closed or all(manifold.formula(quantity).closed_form for quantity in quantities)
    assert not is_closed or not manifold.assumptions()
