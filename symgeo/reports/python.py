"""A standalone NumPy module: the log-density, the score, the metric and what follows from it."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from importlib.resources import files

import sympy as sp

from symgeo.core.errors import InputError
from symgeo.core.formula import Formula
from symgeo.core.space import Domain
from symgeo.numerics.doubles.code import Identifiers, NumpyCode, function_source
from symgeo.numerics.doubles.stable import slope, with_stable_logs, with_zero_log_zero
from symgeo.numerics.logarithms import expanded_log
from symgeo.reports.gaps import removable_gaps
from symgeo.reports.report import Report

HEADER = '''"""The information geometry of one family, written by symgeo. It needs NumPy and SciPy alone.

Arguments are numbers or arrays that broadcast together: any variables, then the coordinates, then any constants.
The indices of a vector or a matrix come last. A result that does not exist at a point is NaN there.
"""'''
IMPORTS = {
    "warnings": "import warnings",
    "Any": "from typing import Any",
    "np": "import numpy as np",
    "special": "from scipy import special",
}
DESCRIPTIONS = {
    "in_domain": "Whether the point lies in the declared domain.",
    "log_density": "log p, which is -inf outside the support. For a regression, of the response given the inputs.",
    "score": "The gradient of log p by the coordinates.",
    "potential": "The log-partition function.",
    "metric": "The metric g_ij; for a statistical family, the Fisher information.",
    "inverse_metric": "The inverse g^ij of the metric.",
    "natural_gradient": "g^ij gradient_j. The last axis of `gradient` runs over the coordinates.",
    "jeffreys_prior": "sqrt(|det g|): the Jeffreys prior, not normalised.",
}
QUIET = '@np.errstate(all="ignore")\n'


def write_reports(reports: Sequence[Report]) -> str:
    if len(reports) != 1:
        raise InputError("a Python module holds one family; give one recipe at a time with --format python")
    return Module(reports[0]).source()


class Module:
    def __init__(self, report: Report) -> None:
        assert report.log_normalizer is not None, "generated code is written from a code_report"
        self.model, self.formulas, self.log_normalizer = report.model, report.formulas, report.log_normalizer
        self.space, self.density = report.model.space, report.model.source.observed(report.model)
        self.variables = list(self.density.variables) if self.density else []
        self.parameters = [*self.space.coordinates, *self.space.constants]
        reserved = [*DESCRIPTIONS, "gradient", "exists", "support"]
        self.code = NumpyCode(Identifiers([*self.variables, *self.parameters], reserved))
        self.point = ", ".join(self._names(self.parameters))

    def source(self) -> str:
        functions = [self._in_domain(), *self._likelihood(), *self._potential(), *self._geometry()]
        functions += [source for _, source in self.code.integrands.values()]
        body = "\n\n\n".join([*functions, *_helpers("\n".join(functions))])
        imports = [line for name, line in IMPORTS.items() if re.search(rf"\b{name}[.,)]", body)]
        facts = {
            "NAME": self.model.name,
            "DESCRIPTION": self.model.description,
            "VARIABLES": tuple(symbol.name for symbol in self.variables),
            "COORDINATES": tuple(symbol.name for symbol in self.space.coordinates),
            "CONSTANTS": tuple(symbol.name for symbol in self.space.constants),
        }
        constants = [f"{name} = {value!a}" for name, value in facts.items()]
        return "\n\n".join([HEADER, "\n".join(imports), "\n".join(constants), "\n" + body]) + "\n"

    def _in_domain(self) -> str:
        tests = [*self.space.inequalities, *_whole(self.space.domains)]
        return self._function("in_domain", self.parameters, [f"return {self._all(self.parameters, tests)}"])

    def _likelihood(self) -> Iterator[str]:
        if not self.density:
            return
        variables, symbols = self.density.variables, [*self.variables, *self.parameters]
        log = with_stable_logs(expanded_log(self.density.formula, {**self.space.domains, **variables}))
        log -= with_stable_logs(self.log_normalizer.to_sympy()) if self.density.normalize else 0
        scores = {(i,): slope(log, coordinate) for i, coordinate in enumerate(self.space.coordinates)}
        bounds = [*(bound for x, domain in variables.items() for bound in domain.inequalities(x)), *_whole(variables)]
        opening = [self._exists(self.log_normalizer.conditions), f"support = {self._all(self.variables, bounds)}"]
        lines, (value,) = self.code.statements([with_zero_log_zero(log, {**self.space.domains, **variables})], {})
        result = f"return np.where(exists, np.where(support, {value}, -np.inf), np.nan)[()]"
        yield self._function("log_density", symbols, [*opening, *lines, result])
        score = self._tensor(Formula((len(scores),), dict(scores.items())), "exists & support")
        yield self._function("score", symbols, [*opening, *score])

    def _potential(self) -> Iterator[str]:
        # A potential such as Onsager's double integral has no code, though its metric has.
        if (potential := self.model.declaration.log_partition) is not None:
            with suppress(InputError):
                yield self._formula("potential", Formula((), {(): potential}))

    def _geometry(self) -> Iterator[str]:
        metric = self.formulas["metric"]
        if gaps := removable_gaps(metric, self.space):
            listed = [(self.parameters.index(gap.symbol), float(gap.root), float(gap.radius)) for gap in gaps]
            yield self._function("metric", self.parameters, [f"return _bridged(_metric, [{self.point}], {listed})"])
            yield self._formula("_metric", metric)
            inverse, determinant = (f"np.linalg.{name}(metric({self.point}))" for name in ("inv", "det"))
            yield self._function("inverse_metric", self.parameters, [f"return {inverse}"])
            yield self._function("jeffreys_prior", self.parameters, [f"return np.sqrt(np.abs({determinant}))"])
        else:
            yield self._formula("metric", metric)
            yield self._formula("inverse_metric", self.formulas["inverse_metric"])
            yield self._formula("jeffreys_prior", self.formulas["volume_element"])
        product = f'return np.einsum("...ij,...j->...i", inverse_metric({self.point}), gradient)'
        yield function_source("natural_gradient", ["gradient", self.point], [_docstring("natural_gradient"), product])

    def _formula(self, name: str, formula: Formula) -> str:
        return self._function(
            name, self.parameters, [self._exists(formula.conditions), *self._tensor(formula, "exists")]
        )

    def _function(self, name: str, symbols: Sequence[sp.Symbol], lines: list[str]) -> str:
        arguments = ", ".join(self._names(symbols))
        opening = [_docstring(name)] if name in DESCRIPTIONS else []
        return QUIET + function_source(name, [arguments], [*opening, f"[{arguments}] = _floats({arguments})", *lines])

    def _tensor(self, formula: Formula, exists: str) -> list[str]:
        lines, values = self.code.statements(list(formula.components.values()), dict(formula.where))
        entries = [f"    {index}: {value}," for index, value in zip(formula.components, values)]
        return [*lines, f"return _tensor({formula.shape}, {exists}, {{", *entries, "})"]

    def _exists(self, conditions: Iterable[sp.Rel]) -> str:
        return " & ".join([f"exists = in_domain({self.point})", *map(self.code.printer.doprint, conditions)])

    def _all(self, symbols: Sequence[sp.Symbol], tests: Iterable[sp.Basic]) -> str:
        """A bound of a variable may depend on the parameters, and then has their shape too."""
        tests = list(tests)
        moving = [symbol for symbol in self.parameters if symbol not in symbols and any(t.has(symbol) for t in tests)]
        shaped = f"[{', '.join(self._names([*symbols, *moving]))}]"
        return f"_all({', '.join([shaped, *map(self.code.printer.doprint, tests)])})"

    def _names(self, symbols: Iterable[sp.Symbol]) -> list[str]:
        return [self.code.identifiers.of(symbol) for symbol in symbols]


def _whole(domains: Mapping[sp.Symbol, Domain]) -> list[sp.Rel]:
    return [sp.Eq(s, sp.floor(s, evaluate=False), evaluate=False) for s, domain in domains.items() if domain.integer]


def _docstring(name: str) -> str:
    return f'"""{DESCRIPTIONS[name]}"""'


def _helpers(code: str) -> list[str]:
    """The source of the helpers that the code calls, and of the earlier ones that those call."""
    source = files("symgeo.numerics.doubles").joinpath("runtime.py").read_text(encoding="utf-8")
    helpers: list[str] = []
    for node in reversed(ast.parse(source).body):
        if isinstance(node, ast.FunctionDef) and re.search(rf"\b{node.name}\(", "".join([code, *helpers])):
            first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
            helpers.insert(0, "\n".join(source.splitlines()[first - 1 : node.end_lineno]))
    return helpers
