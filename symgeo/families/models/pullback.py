"""A family seen through new coordinates: a change of coordinates, or with fewer of them a sub-family."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import sympy as sp

from symgeo.core.errors import InputError
from symgeo.core.expressions import substituted
from symgeo.core.space import Space
from symgeo.families.model import Density, Metric, Model, Potential, Probabilities, Source
from symgeo.families.models.copies import Copies, refusal


@dataclass(frozen=True)
class Pullback(Source):
    """`images` gives every coordinate of `ambient`, in order, as a formula in the new coordinates and the constants."""

    ambient: Model
    images: Mapping[sp.Symbol, sp.Expr]


def pullback_model(ambient: Model, images: Mapping[sp.Symbol, sp.Expr], space: Space, name: str = "") -> Model:
    """An ambient coordinate without an image must be declared in `space` again. Ambient constants stay constants."""
    if isinstance(ambient.source, Copies):
        raise refusal(ambient.source.count, "new coordinates need a fixed number of old ones")
    declared = {symbol.name: symbol for symbol in space.domains}
    images = {old: images.get(old, declared.get(old.name)) for old in ambient.space.coordinates}
    if missing := [old.name for old, image in images.items() if image is None]:
        raise InputError(f"nothing is said of {', '.join(missing)}; give a formula in the new parameters")
    reserved = [*ambient.space.constants, *getattr(written_in(ambient).source, "variables", ())]
    if taken := [symbol.name for symbol in reserved if symbol.name in declared]:
        raise InputError(f"{taken[0]} already names a variable or a constant of the family; choose another name")
    used = set().union(*(image.free_symbols for image in images.values()))
    if idle := [symbol.name for symbol in space.coordinates if symbol not in used]:
        raise InputError(f"no formula uses the new parameter {idle[0]}; remove it, or use it")
    if len(space.coordinates) > len(images):
        raise InputError(f"there are {len(space.coordinates)} new parameters for {len(images)}; make some constants")
    constants = {symbol: domain.substituted(images) for symbol, domain in ambient.space.constants.items()}
    kept = [relation for relation in ambient.space.assume if relation.free_symbols <= constants.keys()]
    space = Space(space.parameters, {**constants, **space.constants}, (*kept, *space.assume))
    return Model(Pullback(ambient, images), space, name or ambient.name)


def written_in(model: Model) -> Model:
    """The model with the new coordinates written into its source, where the source has such a form."""
    if not isinstance(model.source, Pullback):
        return model
    source, images = written_in(model.source.ambient).source, model.source.images
    if isinstance(source, Density):
        variables = {x: domain.substituted(images) for x, domain in source.variables.items()}
        return replace(model, source=Density(substituted(source.formula, images), variables, source.normalize))
    if isinstance(source, Probabilities):
        outcomes = tuple(substituted(outcome, images) for outcome in source.outcomes)
        return replace(model, source=Probabilities(outcomes, source.normalize))
    if isinstance(source, Metric):
        return _with_metric(model, source.matrix)
    return model


def composed(model: Model) -> Model:
    """The model as one map into the family that was declared first."""
    if not (
        isinstance(model.source, Pullback) and isinstance(inner := composed(model.source.ambient).source, Pullback)
    ):
        return model
    images = {symbol: image.xreplace(model.source.images) for symbol, image in inner.images.items()}
    return replace(model, source=Pullback(inner.ambient, images))


def reference_model(model: Model) -> Model:
    """A model of the same geometry that `verify` can compute from. Of a potential, only the metric is checked."""
    model = written_in(composed(model))
    if not isinstance(model.source, Pullback):
        return model
    ambient = model.source.ambient
    if isinstance(ambient.source, Potential):
        return _with_metric(model, sp.hessian(ambient.source.formula, ambient.space.coordinates))
    raise InputError("this family cannot be verified in new coordinates; verify it in those that it was declared in")


def _with_metric(model: Model, ambient: sp.MatrixBase) -> Model:
    assert isinstance(model.source, Pullback)
    jacobian = sp.ImmutableMatrix(list(model.source.images.values())).jacobian(model.space.coordinates)
    carried = sp.ImmutableMatrix(ambient).applyfunc(lambda entry: substituted(entry, model.source.images))
    return replace(model, source=Metric(jacobian.T * carried * jacobian))
