"""A log-partition function ψ of natural parameters: g = ∂∂ψ and T = ∂∂∂ψ."""

from symgeo.geometry.structure import DualCoordinates, Structure
from symgeo.geometry.tensor import Tensor, symmetric
from symgeo.models.model import Model, Potential
from symgeo.sources.common import field_for


def structure(model: Model) -> Structure:
    assert isinstance(model.source, Potential)
    field, theta = field_for(model, [model.source.formula]), model.space.coordinates
    psi = field(model.source.formula)
    gradient = tuple(psi.diff(coordinate) for coordinate in theta)
    metric = Tensor.build(field, symmetric(len(theta), 2), lambda i, j: gradient[i].diff(theta[j]))
    cubic = Tensor.build(field, symmetric(len(theta), 3), lambda i, j, k: metric[i, j].diff(theta[k]))
    return Structure(
        field,
        metric,
        cubic=lambda: (cubic, ()),
        dually_flat=True,
        dual_coordinates=lambda: DualCoordinates(tuple(map(field, theta)), gradient, psi),
    )
