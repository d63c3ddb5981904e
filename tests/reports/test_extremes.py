"""Generated code far out in the domain: a small version of the benchmark's sweep."""

import importlib
from collections import Counter

import numpy as np
import pytest
from support import ROOT, declared, shipped, sweep

import symgeo


def generated(manifold):
    module = {}
    exec(manifold.python(), module)
    return module


@pytest.mark.parametrize("name", sweep(["beta", "student-t", "von-mises", "dagum", "gev"], "gev".__eq__))
def test_a_sweep_finds_every_value(name, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    verdicts = Counter(verdict for verdict, _ in importlib.import_module("extremes").swept(shipped(name), 6))
    assert verdicts["right"] > 25 and not verdicts["wrong"] and not verdicts["NaN"]


def test_doubtful_points_alone_take_the_slow_way():
    module, slow = generated(declared("exp(-a*x)", "x: (0, 1)", "a: real", normalize=True)), []
    at_point = module["_at_point"]
    module["_at_point"] = lambda formula, row, unit: slow.extend(row) or at_point(formula, row, unit)
    metric = module["metric"]([[0, 1e-9], [2, 1e5]])
    np.testing.assert_allclose(metric[..., 0, 0], [[1 / 12, 1 / 12], [(1 - np.sinh(1) ** -2) / 4, 1e-10]], rtol=1e-10)
    assert 2 not in slow


def test_a_function_without_many_digits_gives_nan_and_a_warning():
    module = generated(symgeo.from_metric([["airybi(t) - airybi(2*t) + t"]], {"t": "positive"}))
    with pytest.warns(RuntimeWarning, match="digits are lost"):
        assert np.isnan(module["metric"](1e-13)).all()


def test_a_descent_keeps_a_gradient_that_cancels():
    normal = shipped("normal")
    mu, _ = normal.coordinates
    loss = 10**24 * ((mu + 1) ** 3 / 3 - mu - mu**2)
    path = symgeo.descend(normal, "mu=1e-12,sigma=1", loss=loss, rate=0.5, steps=1, natural=False)
    np.testing.assert_allclose(path[-1], [-0.5, 1])
