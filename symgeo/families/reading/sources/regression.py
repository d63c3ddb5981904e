"""y = φ(x; ξ) + ε, with φ as a formula or as the shape of a network."""

import re

import sympy as sp

from symgeo.core.errors import InputError
from symgeo.core.space import Domain, Space
from symgeo.families.model import Model
from symgeo.families.models.regression import STANDARD_NORMAL, Regression, normal_density, standard_inputs
from symgeo.families.network import Architecture, network_formula
from symgeo.families.reading import linear
from symgeo.families.reading.context import Context
from symgeo.families.reading.nodes import Node
from symgeo.families.reading.sources.basic import ordered_variables
from symgeo.families.reading.spelling import keyword
from symgeo.families.reading.syntax import NAME


def regression(context: Context) -> Model:
    node, law = context.field("regression"), context.field("input_density")
    if isinstance(node.value, dict):
        network = read_architecture(node)
        mean, inputs, space = _network_parts(network, context)
    else:
        network, mean, inputs, space = None, context.formula(node), ordered_variables(context), context.space()
    if _is_standard(law) or (network and law.is_blank):
        input_density = standard_inputs(inputs)
    else:
        input_density = None if law.is_blank else context.within({x.name: x for x in inputs}).formula(law)
    name = context.field("response").text("`response`") or "y"
    if not re.fullmatch(NAME, name):
        raise context.field("response").error("`response` is a name, such as y")
    response = sp.Symbol(name, real=True)
    source = Regression(mean, inputs, input_density, response, _noise(context, response), network)
    source.check(space)
    return Model(source, space)


def read_architecture(node: Node) -> Architecture:
    fields = node.fields("a network", ("layers", "activation", "biases"))
    sizes = [size.text("a layer's size") for size in fields.get("layers", Node(None)).items()]
    activation = keyword(fields["activation"].text("`activation`")) if "activation" in fields else "tanh"
    with node.blamed():
        layers = [int(size) if re.fullmatch("[0-9]{1,9}", size) else 0 for size in sizes]
        return Architecture(layers, activation, "biases" in fields and fields["biases"].flag("`biases`"))


def _network_parts(network: Architecture, context: Context) -> tuple[sp.Expr, dict[sp.Symbol, Domain], Space]:
    """Declared parameters, such as the size of the noise, follow the weights."""
    if context.domains("variables") or any(name in context for name in (*network.input_names, *network.weight_names)):
        raise InputError("a network names its own inputs and weights; remove their declarations")
    inputs = [sp.Symbol(name, real=True) for name in network.input_names]
    weights = [sp.Symbol(name, real=True) for name in network.weight_names]
    parameters = dict.fromkeys(weights, Domain()) | context.domains("parameters")
    space = Space(parameters, context.domains("constants"), context.assume())
    return network_formula(network, inputs, weights), dict.fromkeys(inputs, Domain()), space


def _is_standard(node: Node) -> bool:
    return isinstance(node.value, str) and keyword(node.value) == keyword(STANDARD_NORMAL)


def _noise(context: Context, response: sp.Symbol) -> sp.Expr:
    """`normal(sigma)`, or a density of `epsilon`."""
    node = context.field("noise")
    if node.is_blank or _is_standard(node):
        return normal_density([response])
    if isinstance(node.value, str) and (found := re.fullmatch(r"\s*normal\s*(\(.*\))\s*", node.value, re.IGNORECASE)):
        return normal_density([response], context.formula(Node(found[1], node.file, node.line)))
    noise = context.within({name: response for name in ("epsilon", "ε") if name not in context}).value(node)
    if not linear.scalar(noise).has(response):
        raise node.error("`noise` is normal(sigma), or a density written in epsilon")
    return noise
