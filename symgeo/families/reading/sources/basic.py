"""The sources that are one formula, one list or one matrix."""

import sympy as sp

from symgeo.core.errors import InputError
from symgeo.core.pair import Pair
from symgeo.core.space import Domain
from symgeo.families.model import Density, Metric, Model, Potential, Probabilities
from symgeo.families.models.divergence import Divergence
from symgeo.families.reading.context import Context
from symgeo.families.reading.linear import LongVector, is_array
from symgeo.families.reading.syntax import split_at_commas
from symgeo.families.repetition import find_copies


def density(context: Context) -> Model:
    variables = ordered_variables(context)
    formula = context.formula(context.field("density"))
    values = [declared.value for role in ("variables", "parameters") for declared in context.declared(role)]
    lengths = [value.length for value in values if isinstance(value, LongVector)]
    if not lengths:
        return Model(Density(formula, variables, context.normalize), context.space())
    context.check_symbols()
    parameters, constants = context.domains("parameters"), context.domains("constants")
    if len(set(lengths)) > 1 or lengths[0] not in constants:
        raise InputError("a length that stays symbolic is one constant for all vectors; give the others values")
    return Model(
        *find_copies(formula, lengths[0], variables, parameters, constants, context.assume(), context.normalize)
    )


def ordered_variables(context: Context) -> dict[sp.Symbol, Domain]:
    """As declared, but each after those that its bounds use."""
    waiting, ordered = context.domains("variables"), {}
    if not waiting:
        raise InputError("no variable is declared; list them under `variables`, each with its domain")
    while waiting:
        ready = next(x for x, domain in waiting.items() if not domain.free_symbols & waiting.keys())
        ordered[ready] = waiting.pop(ready)
    return ordered


def probabilities(context: Context) -> Model:
    node = context.field("probabilities")
    if isinstance(node.value, dict):
        outcomes = [context.formula(outcome) for outcome in node.value.values()]
    elif isinstance(node.value, str) and len(split_at_commas(node.value)) > 1:
        raise InputError("`probabilities` is a list; put square brackets around it")
    else:
        outcomes = [outcome for item in node.items() for outcome in context.matrix(item)]
    return Model(Probabilities(tuple(outcomes), context.normalize), context.space())


def potential(context: Context) -> Model:
    return Model(Potential(context.formula(context.field("potential"))), context.space())


def metric(context: Context) -> Model:
    matrix, space = context.matrix(context.field("metric")), context.space()
    if matrix.shape != (len(space.coordinates),) * 2:
        raise InputError(
            f"the metric is {matrix.rows}×{matrix.cols}, but there are {len(space.coordinates)} parameters; "
            "give a row and a column for each"
        )
    return Model(Metric(matrix), space)


def divergence(context: Context) -> Model:
    """A parameter mu stands as mu_1 for the first point and as mu_2 for the second."""
    space = context.space()
    pair = Pair.of(space)
    ends = {symbol.name: symbol for end in (pair.first, pair.second) for symbol in end.values()}
    for name in context.field("parameters").entries("`parameters`", "p: simplex(3)"):
        if name in context and is_array(context[name]):
            ends |= {f"{name}_1": context[name].xreplace(pair.first), f"{name}_2": context[name].xreplace(pair.second)}
    formula = context.within(ends).formula(context.field("divergence"))
    for bare in space.coordinates:
        if formula.has(bare):
            raise InputError(f"a divergence has two points; write {pair.first[bare]} or {pair.second[bare]} for {bare}")
    return Model(Divergence(formula, pair), space)
