"""From a density to g and T: symgeo, `sympy.integrate` and `sympy.stats`."""

import sys
from collections.abc import Iterator
from itertools import combinations_with_replacement

import sympy as sp
from measure import SYMGEO, best_of, print_table, run, shown
from sympy import stats

import symgeo
from symgeo.numerics.points import sample_points

FAMILIES = ["normal", "gamma", "beta", "cauchy", "laplace", "gumbel", "logistic", "weibull", "student-t", "von-mises"]


def by_peer(peer: str, name: str) -> None:
    """Print, for each entry of g and then of T as it is finished, whether it is closed and agrees with symgeo."""
    manifold = symgeo.load(name)
    density, point = manifold._model.declaration, sample_points(manifold._model.space, 1)[0]
    ((x, domain),) = density.variables.items()
    scores = [sp.expand_log(sp.log(density.formula)).diff(theta) for theta in manifold.coordinates]
    for quantity, rank in (("metric", 2), ("amari_chentsov", 3)):
        for index in combinations_with_replacement(range(len(scores)), rank):
            product = sp.Mul(*(scores[i] for i in index))
            if peer == "integrate":
                value = sp.integrate(density.formula * product, (x, domain.lower, domain.upper))
            else:
                variable = stats.ContinuousRV(x, density.formula, sp.Interval(domain.lower, domain.upper))
                value = stats.E(product.xreplace({x: variable}))
            if value.has(sp.Integral, stats.Expectation):
                print("open", flush=True)
            else:
                gap = (value.xreplace(point) - manifold.evaluate(quantity, point)[index]).evalf()
                print("right" if gap.is_finite and abs(gap) < 1e-8 else "differs", flush=True)


def rows(limit: float) -> Iterator[list[str]]:
    for name in FAMILIES:
        n = len(symgeo.load(name).coordinates)
        entries = n * (n + 1) // 2 + n * (n + 1) * (n + 2) // 6
        cells = [name, shown(best_of([*SYMGEO, "derive", name, "--only", "metric,amari_chentsov"], limit), limit)]
        for peer in ("integrate", "stats"):
            result = run([sys.executable, __file__, peer, name], limit)
            verdicts = result.output.split()
            wrong = f", {verdicts.count('differs')} differ" * ("differs" in verdicts)
            cells += [shown(result, limit), f"{verdicts.count('right')} of {entries}{wrong}"]
        yield cells


def report(limit: float) -> None:
    header = ["density", "symgeo", "sympy.integrate", "entries that agree", "sympy.stats", "entries that agree"]
    print_table("From the density to g and T, in CPU seconds of the whole process:", header, rows(limit / 4))


if __name__ == "__main__":
    by_peer(*sys.argv[1:])
