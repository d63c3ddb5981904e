"""Modules for JAX and for PyTorch, which differ in little but their spellings."""

from collections.abc import Sequence
from typing import ClassVar

import sympy as sp

from symgeo.numerics.doubles.code import Identifiers, function_source
from symgeo.reports.code.routines import DESCRIPTIONS, Routine
from symgeo.reports.code.targets.printer import usual_spellings
from symgeo.reports.code.targets.target import Target

HEADER = '''"""The information geometry of one family, written by symgeo. It needs {language} alone. All is float64.

Arguments are numbers or arrays that broadcast together: any variables, then the coordinates, then any constants.
The indices of a vector or a matrix come last. A result is NaN where it does not exist or has lost its digits.
Elsewhere it is right to 1e-8, a vector or a matrix in the units of the metric's diagonal.
"""'''
RUNTIME = '''
def _all(like, holds):
    """The test, in the shape of the arguments."""
    return {xp}.ones_like(like, dtype=bool) & holds


def _only(test, *values):
    """The same values, but gradients reach them only where the test holds: elsewhere they may be NaN."""
    return [{xp}.where(test, value, {detached}) for value in values]


def _checked(shape, entries, sure, like):
    """An array with the tensor's indices last. Where it is not sure it is NaN, and so are its gradients."""
    factor = {xp}.where(sure, {xp}.ones_like(like), {xp}.nan)
    return {xp}.stack([entry * factor for entry in entries], -1).reshape(like.shape + shape)
'''


def _spellings(xp: str, special: str) -> dict[str, str]:
    return usual_spellings(f"{xp}.") | {
        "AtLeast": xp + ".maximum({0}, {1})",
        "loggamma": special + ".gammaln({0})",
        "polygamma_0": special + ".digamma({0})",
        "ScaledBesselI_0": special + ".i0e({0})",
        "ScaledBesselI_1": special + ".i1e({0})",
        "erf": special + ".erf({0})",
        "erfc": special + ".erfc({0})",
        "And": "({0} & {1})",
        "Or": "({0} | {1})",
        "Not": "(~{0})",
        "BooleanTrue": "True",
        "BooleanFalse": "False",
        "Infinity": f"{xp}.inf",
        "NegativeInfinity": f"(-{xp}.inf)",
        "NaN": f"{xp}.nan",
        "ComplexInfinity": f"{xp}.nan",
    }


class ArrayTarget(Target):
    IDENTIFIERS, POWER = Identifiers, "**"
    RESERVED = ("jax", "jnp", "torch")
    MODULE: ClassVar[str]
    IMPORTS: ClassVar[str]
    FLOATS: ClassVar[str]
    DETACHED: ClassVar[str]

    def source(self) -> str:
        functions = [self._in_domain(), *self.family.sources(self.routine)]
        functions += [self._natural_gradient()] if self.family.has_inverse else []
        runtime = RUNTIME.format(xp=self.MODULE, detached=self.DETACHED).strip()
        facts = "\n".join(f"{name} = {value!a}" for name, value in self.facts().items())
        opening = "\n\n".join([HEADER.format(language=self.LANGUAGE), self.IMPORTS, facts])
        return "\n\n\n".join([opening, *functions, *self.helpers(), self.FLOATS, runtime]) + "\n"

    def routine(self, routine: Routine) -> str:
        body, arguments = self.body(routine), self.listed(routine.arguments)
        like, shape = self.listed(routine.arguments[:1]), routine.stable.shape
        lines = [f"exists = {body.exists}"]
        bounded = routine.name == "log_density" and body.support
        if body.support:
            lines += [f"support = _all({like}, {body.support})", f"[{arguments}] = _only(support, {arguments})"]
        lines += [*body.lines, "sure = exists & support" if body.support else "sure = exists"]
        lines += [f"sure = sure & {test}" for test in body.sure]
        value = f"_checked({shape}, [{', '.join(body.entries.values())}], sure, {like})"
        if bounded:
            value = f"{self.MODULE}.where(exists & ~support, -{self.MODULE}.inf, {value})"
        return self._function(routine.name, routine.arguments, [*lines, f"return {value}"])

    def plain_function(self, name: str, symbols: Sequence[sp.Symbol], lines: list[str], result: str) -> str:
        return function_source(name, [self.listed(symbols)], [*lines, f"return {result}"])

    def either(self, test: str, taken: tuple[str, list[str]], otherwise: tuple[str, list[str]]) -> str:
        branches = [
            f"{code}(*_only({guard}, {', '.join(arguments)}))" if arguments else code
            for guard, (code, arguments) in ((test, taken), (f"~{test}", otherwise))
        ]
        return f"{self.MODULE}.where({test}, {', '.join(branches)})"

    def _in_domain(self) -> str:
        parameters = self.family.parameters
        tests = f"_all({self.listed(parameters[:1])}, {self.all_of(self.family.in_domain)})"
        return self._function("in_domain", parameters, [f"return {tests}"])

    def _natural_gradient(self) -> str:
        lines = [
            f'"""{DESCRIPTIONS["natural_gradient"]}"""',
            "[gradient] = _floats(gradient)",
            f"return (inverse_metric({self.point}) * gradient[..., None, :]).sum(-1)",
        ]
        return function_source("natural_gradient", ["gradient", self.point], lines)

    def _function(self, name: str, symbols: Sequence[sp.Symbol], lines: list[str]) -> str:
        arguments = self.listed(symbols)
        opening = [f'"""{DESCRIPTIONS[name]}"""', f"[{arguments}] = _floats({arguments})"]
        return function_source(name, [arguments], [*opening, *lines])


class Jax(ArrayTarget):
    LANGUAGE, MODULE, SQRT, DETACHED = "JAX", "jnp", "jnp.sqrt", "jax.lax.stop_gradient(value)"
    CONSTANT = "jnp.float64({})"
    IMPORTS = """import jax
import jax.numpy as jnp
from jax.scipy import special

jax.config.update("jax_enable_x64", True)"""
    FLOATS = """def _floats(*values):
    return jnp.broadcast_arrays(*(jnp.asarray(value, dtype=jnp.float64) for value in values))"""
    SPELLINGS = _spellings("jnp", "special")


class Torch(ArrayTarget):
    LANGUAGE, MODULE, SQRT, DETACHED = "PyTorch", "torch", "torch.sqrt", "value.detach()"
    CONSTANT = "torch.as_tensor({}, dtype=torch.float64)"
    IMPORTS = "import torch\nfrom torch import special"
    FLOATS = """def _floats(*values):
    device = next((value.device for value in values if torch.is_tensor(value) and not value.is_cpu), None)
    return torch.broadcast_tensors(*(torch.as_tensor(value, dtype=torch.float64, device=device) for value in values))"""
    SPELLINGS = _spellings("torch", "special")
