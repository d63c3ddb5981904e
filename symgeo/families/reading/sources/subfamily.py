"""Another recipe in new coordinates, or a part of it."""

from contextvars import ContextVar
from pathlib import Path

import sympy as sp

from symgeo.core.errors import InputError
from symgeo.families.model import Model
from symgeo.families.models.pullback import pullback_model
from symgeo.families.reading import limits, linear
from symgeo.families.reading.arrays import entries_named
from symgeo.families.reading.context import Context
from symgeo.families.reading.nodes import Node
from symgeo.families.reading.spelling import did_you_mean
from symgeo.families.recipe import read_recipe

_DEPTH = ContextVar("depth", default=0)


def family(context: Context) -> Model:
    node = context.field("family")
    ambient = node.value if isinstance(node.value, Model) else _ambient(node, context)
    old = {symbol.name: symbol for symbol in ambient.space.coordinates}
    constants = {symbol.name: symbol for symbol in ambient.space.constants if symbol.name not in context}
    images: dict[sp.Symbol, sp.Expr] = {}
    for name, image in context.field("substitute").entries("`substitute`", "sigma: exp(s)").items():
        with image.blamed():
            value = context.within(constants).value(image)
            whole = linear.is_array(value) and name not in old
            for key, entry in (entries_named(name, linear.matrix(value), old) if whole else {name: value}).items():
                if key not in old:
                    remedy = did_you_mean(key, old, f"it has {', '.join(old)}")
                    raise InputError(f"{key} is not a parameter of the family; {remedy}")
                images[old[key]] = linear.scalar(entry)
    return pullback_model(ambient, images, context.space())


def _ambient(node: Node, context: Context) -> Model:
    settings = {name: context.formula(value) for name, value in context.field("set").entries("`set`", "N: 2").items()}
    name = node.text("`family`")
    beside = Path(node.file).parent / name
    if _DEPTH.get() >= limits.FAMILY_CHAIN:
        raise limits.past("the chain of recipes that name each other", limits.FAMILY_CHAIN)
    token = _DEPTH.set(_DEPTH.get() + 1)
    try:
        return read_recipe(beside if name.lower().endswith((".yaml", ".yml")) else name, settings)
    finally:
        _DEPTH.reset(token)
