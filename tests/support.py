"""What the tests share."""

import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
import sympy as sp

import symgeo

ROOT = Path(__file__).parents[1]
NORMAL = """\
density: exp(-(x - mu)^2/(2*sigma^2))/(sigma*sqrt(2*pi))
variables:
  x: real
parameters:
  mu: real
  sigma: positive
"""

shipped = cache(symgeo.load)


def declared(density, variables, parameters, **options):
    """Names and domains are written as "x: real; y: positive"."""
    if "constants" in options:
        options["constants"] = domains(options["constants"])
    return symgeo.from_density(density, domains(variables), domains(parameters), **options)


def sweep(cases, is_slow):
    """Parameters of which the slow ones run only with --slow."""
    rows = (case if isinstance(case, tuple) else (case,) for case in cases)
    return [pytest.param(*row, marks=[pytest.mark.slow] * is_slow(*row)) for row in rows]


def domains(text):
    return dict(map(str.strip, entry.split(":")) for entry in text.split(";"))


def loaded(folder, text, **settings):
    path = folder / "recipe.yaml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return symgeo.load(path, settings)


def is_zero(expr):
    return all(sp.simplify(entry) == 0 for entry in sp.flatten([expr.tolist()] if hasattr(expr, "tolist") else [expr]))


def run(*arguments, **options):
    command = [sys.executable, "-m", "symgeo", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert "Traceback" not in result.stderr
    return result
