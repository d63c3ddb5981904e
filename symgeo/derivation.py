"""From a declared source to g and T. Each kind of source has one line here and is imported when first met."""

from importlib import import_module

from symgeo.geometry.structure import Structure
from symgeo.models.model import Model

# The source's class → the module whose `structure(model)` derives it.
DERIVATIONS = {
    "Density": "symgeo.sources.density",
    "Probabilities": "symgeo.sources.probabilities",
    "Potential": "symgeo.sources.potential",
    "Metric": "symgeo.sources.metric",
    "Divergence": "symgeo.sources.divergence",
    "Regression": "symgeo.sources.regression",
    "Pullback": "symgeo.sources.pullback",
}


def derive_structure(model: Model) -> Structure:
    return import_module(DERIVATIONS[type(model.source).__name__]).structure(model)
