"""The functions of a generated module, in stable forms and with bounds on their rounding, but in no language yet."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace

import sympy as sp

from symgeo.core.errors import InputError
from symgeo.core.expressions import nodes
from symgeo.core.formula import Formula, Index
from symgeo.core.functions import Partial
from symgeo.core.space import Domain
from symgeo.core.zero_powers import with_zero_powers_apart
from symgeo.families.edges import density_at_closed_ends, formula_at_closed_ends
from symgeo.numerics.doubles.checked import vector
from symgeo.numerics.doubles.rounding import Rounding
from symgeo.numerics.doubles.stable import slope, stabilised, with_stable_logs, with_zero_log_zero
from symgeo.numerics.logarithms import expanded_log
from symgeo.reports.code.expansions import Expansions
from symgeo.reports.report import Report
from symgeo.reports.shortening import shortened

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


@dataclass(frozen=True)
class Routine:
    """A function of `arguments`. It exists in the domain, where the conditions of `stable` and the `support` hold.

    `exact` is the formula as derived, and `stable` the same for doubles. `errors` bounds the absolute error of each
    component that may lose more than its last bits. The error of a logarithm is judged beside 1 too.
    """

    name: str
    arguments: list[sp.Symbol]
    exact: Formula
    stable: Formula
    errors: Mapping[Index, sp.Expr]
    support: tuple[sp.Basic, ...] = ()
    is_logarithm: bool = False


class Family:
    def __init__(self, report: Report) -> None:
        assert report.log_normalizer is not None, "generated code is written from a code_report"
        self.model, self.formulas, self.log_normalizer = report.model, report.formulas, report.log_normalizer
        remarks = {"NOTES": report.model.notes, "ASSUMPTIONS": report.assumptions}
        self.remarks = {title: tuple(lines) for title, lines in remarks.items() if lines}
        self.space, self.density = report.model.space, report.model.source.observed(report.model)
        self.density = self.density and density_at_closed_ends(self.density.for_doubles(), self.space)
        self.variables = dict(self.density.variables) if self.density else {}
        self.parameters = [*self.space.coordinates, *self.space.constants]
        # The information of one row with covariates has none.
        self.has_inverse = "inverse_metric" in self.formulas
        self.domains = {**self.space.domains, **self.variables}
        self.expansions = Expansions(self.domains)
        self.in_domain = [*self.space.inequalities, *_whole(self.space.domains)]

    def routines(self) -> Iterator[Routine]:
        yield from self._likelihood()
        if (potential := self.model.declaration.log_partition) is not None:
            yield replace(self._routine("potential", Formula((), {(): potential})), is_logarithm=True)
        yield self._routine("metric", self._short(self.formulas["metric"]))
        if self.has_inverse:
            yield self._routine("inverse_metric", self._short(self.formulas["inverse_metric"]))
            yield self._routine("jeffreys_prior", self._short(self.formulas["volume_element"]))

    def sources(self, write: Callable[[Routine], str]) -> Iterator[str]:
        """Each routine in the language of `write`."""
        for routine in self.routines():
            # A potential such as a double integral has no code, though its metric has.
            with suppress(InputError) if routine.name == "potential" else nullcontext():
                yield write(routine)

    def log_jeffreys_prior(self) -> Routine:
        prior = self._short(self.formulas["volume_element"])
        log = expanded_log(prior.components.get((), sp.S.Zero), self.domains)
        return replace(self._routine("log_jeffreys_prior", replace(prior, components={(): log})), is_logarithm=True)

    def scores_and_ends(self) -> tuple[Formula, Formula] | None:
        """log f and its gradient, and the ends of the variable, if the metric is the covariance of those scores."""
        if not self.density or len(self.variables) != 1 or self.density.formula.has(sp.Piecewise):
            return None
        (domain,) = self.variables.values()
        calls = filter(None, map(Partial.of, nodes([self.density.formula])))
        if domain.integer or domain.free_symbols & {*self.space.coordinates} or any(c.entry.jumps for c in calls):
            return None
        log = expanded_log(self.density.formula, self.domains)
        return vector([log, *(slope(log, c) for c in self.space.coordinates)]), vector([domain.lower, domain.upper])

    def _short(self, formula: Formula) -> Formula:
        """In standardised quantities a formula has smaller exponents, and cancels less."""
        entries = list(dict.fromkeys(formula.components.values()))
        taken = self.model.names | {symbol.name for symbol, _ in formula.where}
        form = shortened([entries], self.space, {}, taken)
        short = dict(zip(entries, form.groups[0]))
        components = {index: short[entry] for index, entry in formula.components.items()}
        formula = replace(formula, components=components, where=(*formula.where, *form.where.items()))
        return formula_at_closed_ends(formula, self.space)

    def _likelihood(self) -> Iterator[Routine]:
        if not self.density:
            return
        log = expanded_log(self.density.formula, self.domains)
        log -= self.log_normalizer.to_sympy() if self.density.normalize else 0
        bounds = [bound for x, domain in self.variables.items() for bound in domain.inequalities(x)]
        row = {"arguments": [*self.variables, *self.parameters], "support": (*bounds, *_whole(self.variables))}

        def value(formula: sp.Expr) -> Formula:
            return Formula((), {(): formula}, (), self.log_normalizer.conditions)

        def gradient(formula: sp.Expr) -> Formula:
            slopes = [with_zero_powers_apart(slope(formula, c), self.variables) for c in self.space.coordinates]
            return replace(vector(slopes), conditions=self.log_normalizer.conditions)

        stable = with_stable_logs(log)
        closed = value(with_zero_log_zero(stable, self.domains))
        yield replace(self._routine("log_density", value(log), closed), is_logarithm=True, **row)  # type: ignore[arg-type]
        yield replace(self._routine("score", gradient(log), gradient(stable)), **row)  # type: ignore[arg-type]

    def _routine(self, name: str, exact: Formula, prepared: Formula | None = None) -> Routine:
        stable = stabilised(self.expansions.within(prepared or exact))
        rounding = Rounding(dict(stable.where), self.domains)
        bounds = {index: rounding.beyond_last_bits(entry) for index, entry in stable.components.items()}
        return Routine(name, self.parameters, exact, stable, {i: bound for i, bound in bounds.items() if bound != 0})


def _whole(domains: Mapping[sp.Symbol, Domain]) -> list[sp.Rel]:
    return [sp.Eq(s, sp.floor(s, evaluate=False), evaluate=False) for s, domain in domains.items() if domain.integer]
