"""Every shipped recipe against numerics, and its generated code against `evaluate`."""

import numpy as np
import pytest
from support import shipped

import symgeo

WITHOUT_CLOSED_FORM = {"negative-binomial", "normal-mixture", "quartic", "skew-normal"}


@pytest.mark.parametrize("name", symgeo.recipes())
def test_recipe(name):
    manifold = symgeo.load(name, {"N": 2}) if name == "gaussian-ads" else shipped(name)
    verification = symgeo.verify(manifold, points=1)
    assert verification.ok, str(verification)
    assert len(verification.checks) >= len(manifold.quantities)
    assert manifold.formula("metric").closed_form == (name not in WITHOUT_CLOSED_FORM)

    module, space = {}, manifold._model.space.extended({}, manifold.conditions())
    exec(manifold.python(), module)
    for point in space.sample(2 if name not in WITHOUT_CLOSED_FORM else 0):
        values = [float(point[symbol]) for symbol in (*manifold.coordinates, *manifold.constants)]
        for quantity in ("metric", "inverse_metric"):
            exact = np.array(manifold.evaluate(quantity, point), dtype=float)
            np.testing.assert_allclose(module[quantity](*values), exact, rtol=1e-10, atol=1e-14 * abs(exact).max())
