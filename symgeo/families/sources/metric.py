"""A metric that is given outright."""

from symgeo.algebra import Element
from symgeo.core.errors import InputError
from symgeo.families.model import Metric, Model
from symgeo.families.sources.common import field_for
from symgeo.geometry.structure import Structure
from symgeo.geometry.tensor import Tensor, symmetric


def structure(model: Model) -> Structure:
    assert isinstance(model.source, Metric)
    matrix, coordinates = model.source.matrix, model.space.coordinates
    field = field_for(model, matrix.values())

    def entry(i: int, j: int) -> Element:
        if not (field(matrix[i, j]) - field(matrix[j, i])).vanishes():
            raise InputError(
                f"the metric is not symmetric: its two entries for {coordinates[i]}, {coordinates[j]} differ"
            )
        return field(matrix[i, j])

    return Structure(field, Tensor.build(field, symmetric(len(coordinates), 2), entry))
