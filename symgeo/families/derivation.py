"""From a declared source to g and T. Each kind of source has one line here and is imported when first met."""

from importlib import import_module

from symgeo.families.model import Model
from symgeo.geometry.structure import Structure

# The source's class → the module whose `structure(model)` derives it.
DERIVATIONS = {
    "Density": "symgeo.families.sources.density",
    "Probabilities": "symgeo.families.sources.probabilities",
    "Potential": "symgeo.families.sources.potential",
    "Metric": "symgeo.families.sources.metric",
    "Divergence": "symgeo.families.sources.divergence",
    "Regression": "symgeo.families.sources.regression",
    "Pullback": "symgeo.families.sources.pullback",
}


def derive_structure(model: Model) -> Structure:
    return import_module(DERIVATIONS[type(model.source).__name__]).structure(model)
