"""What was derived for one manifold, as plain data that survives pickling."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import sympy as sp

from symgeo.core.errors import InputError, MathError
from symgeo.core.formula import Formula
from symgeo.core.quantities import QUANTITIES
from symgeo.core.space import Point
from symgeo.families.model import Model
from symgeo.reports.section import Section

if TYPE_CHECKING:
    from symgeo.manifold import Manifold


@dataclass(frozen=True)
class Report:
    """With a `point`, the formulas hold numbers. `alpha` is the value given for α, if any.

    `missing` says why T does not exist, when the quantities that need it were left out, and `incomplete` why the
    work was cut short, if it was. Only a report made for generated code has a `log_normalizer`.
    """

    model: Model
    formulas: Mapping[str, Formula] = field(default_factory=dict)
    closed_form: bool = True
    alpha: sp.Expr | None = None
    point: Point | None = None
    digits: int = 15
    missing: str = ""
    incomplete: str = ""
    sections: tuple[Section, ...] = ()
    log_normalizer: Formula | None = None


def build_report(
    manifold: "Manifold", only: Iterable[str] | None = None, *, alpha: Any = None, at: Any = None, digits: int = 15
) -> Report:
    return deque(growing_reports(manifold, only, alpha=alpha, at=at, digits=digits), maxlen=1).pop()


def code_report(manifold: "Manifold") -> Report:
    """What the format `python` is written from."""
    structure = manifold._geometry.structure
    formulas = {name: manifold.formula(name) for name in ("metric", "inverse_metric", "volume_element")}
    report = Report(manifold._model, log_normalizer=structure.log_normalizer())
    return _extended(manifold, report, formulas)


def growing_reports(
    manifold: "Manifold", only: Iterable[str] | None = None, *, alpha: Any = None, at: Any = None, digits: int = 15
) -> Iterator[Report]:
    """The report again after each finished quantity. The last one is complete."""
    from symgeo.families.reading.values import exact_value, quantity_name, read_point

    model = manifold._model
    if only is not None:
        only = list(dict.fromkeys(map(quantity_name, only.split(",") if isinstance(only, str) else only)))
    if isinstance(digits, bool) or not isinstance(digits, int) or digits < 1:
        raise InputError(f"digits must be a positive whole number, not {digits!r}")
    report = Report(
        model,
        alpha=None if alpha is None else exact_value(alpha),
        point=None if at is None else read_point(at, model.space),
        digits=digits,
    )
    waiting: dict[str, Formula] = {}
    for name in manifold.quantities if only is None else only:
        if name in manifold._indexed or (report.missing and QUANTITIES[name].needs_cubic):
            continue
        try:
            waiting[name] = manifold.formula(name, report.alpha)
        except MathError as error:
            if only is not None or name != "amari_chentsov":
                raise
            report = replace(report, missing=str(error))
            continue
        # Integrals are evaluated together at the end, because the quantities share them.
        if report.point is None or all(formula.closed_form for formula in waiting.values()):
            report, waiting = _extended(manifold, report, waiting), {}
            yield report
    if waiting:
        report = _extended(manifold, report, waiting)
        yield report
    yield replace(report, sections=tuple(manifold._sections(only, report)))


def _extended(manifold: "Manifold", report: Report, formulas: dict[str, Formula]) -> Report:
    closed_form = report.closed_form and all(formula.closed_form for formula in formulas.values())
    if report.point is not None:
        from symgeo.numerics.evaluation import evaluate_formulas

        values = evaluate_formulas(list(formulas.values()), report.model.space, report.point, report.digits)
        formulas = {
            name: replace(value, conditions=formula.conditions)
            for (name, formula), value in zip(formulas.items(), values)
        }
    return replace(report, formulas={**report.formulas, **formulas}, closed_form=closed_form)
