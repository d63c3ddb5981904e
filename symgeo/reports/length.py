"""Which quantities a default report has room for."""

from dataclasses import replace

from symgeo.core.expressions import nodes
from symgeo.core.quantities import QUANTITIES
from symgeo.reports.components import is_independent
from symgeo.reports.report import Report
from symgeo.reports.section import Section, Sentence

# In operands, with a repeated part counted once, as it gets a name. A page holds about a thousand.
ROOM, ROOM_FOR_CURVATURE = 1200, 2000
LABEL = 6
# What readers want first. The metric is always shown, and tensors that are not listed come last.
WANTED = ("metric", "scalar_curvature", "alpha_scalar_curvature", "amari_chentsov", "christoffel", "ricci")


def abridged(report: Report) -> Report:
    """The report without its long tensors, and with a line on how to get them. What was asked for by name stays."""
    if report.is_selection:
        return report
    ranked = sorted(report.formulas, key=lambda name: WANTED.index(name) if name in WANTED else len(WANTED))
    written: set = set()
    used, left_out = 0, set()
    for name in ranked:
        formula = report.formulas[name]
        values = [value for index, value in formula.components.items() if is_independent(index, QUANTITIES[name])]
        new = nodes([*values, *(definition for _, definition in formula.where)]) - written
        length = LABEL * len(values) + sum(len(node.args) for node in new)
        room = ROOM_FOR_CURVATURE if name == "scalar_curvature" else ROOM
        if name == "metric" or length <= 10 * LABEL or used + length <= room:
            used, written = used + length, written | new
        else:
            left_out.add(name)
    if not left_out:
        return report
    names = ", ".join(name for name in report.formulas if name in left_out)
    first = next(name for name in ranked if name in left_out)
    line = Sentence(f"Too long for this report: {names}. Ask by name, as in --only {first}; JSON has them all.")
    formulas = {name: formula for name, formula in report.formulas.items() if name not in left_out}
    return replace(report, formulas=formulas, sections=(*report.sections, Section("left_out", "Left out", (line,))))
