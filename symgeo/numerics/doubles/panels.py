"""A fixed quadrature rule in doubles, for integrands that are singular at simple fractions of their range."""

from typing import Any

import numpy as np

PANELS = 4


def panel_rule(lower: float, upper: float, nodes: int) -> tuple[Any, Any]:
    """Points and weights of Gauss-Legendre's rule in each panel. A sine crowds the points at the panels' ends."""
    x, weights = np.polynomial.legendre.leggauss(nodes)
    half = (upper - lower) / (2 * PANELS)
    centres = lower + half * np.arange(1, 2 * PANELS, 2)
    points = np.add.outer(centres, half * np.sin(np.pi * x / 2))
    return points.ravel(), np.tile(weights * half * np.pi / 2 * np.cos(np.pi * x / 2), PANELS)
