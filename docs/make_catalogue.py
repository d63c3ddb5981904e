"""Write catalogue.md from the shipped recipes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import symgeo
from symgeo.core.declarations import Density, Divergence, Outcomes, Potential
from symgeo.core.writing.vocabulary import Vocabulary
from symgeo.families.model import Model
from symgeo.reports.building import build_report
from symgeo.reports.document import Chapter, chapter_of_report, closing_chapter
from symgeo.reports.escaping import markdown_text
from symgeo.reports.latex_printer import LatexPrinter
from symgeo.reports.section import Equation, Sentence

PAGE = Path(__file__).with_name("catalogue.md")
# In characters of LaTeX, abbreviations included.
LONGEST_DECLARATION, LONGEST_METRIC, LONGEST_CURVATURE = 400, 1500, 200
INTRODUCTION = """\
# Catalogue

Every shipped recipe, with its density, its metric g and, where it is short, its scalar curvature R. Components that are
zero or follow by symmetry are left out, and sizes have their defaults. `symgeo derive NAME` prints the rest, and
`symgeo recipes scipy` lists the [laws of SciPy](scipy.md). `python docs/make_catalogue.py` writes this page.

| name | family | dimension | closed form | R, if constant |
| --- | --- | --- | --- | --- |
"""


@dataclass(frozen=True)
class Entry:
    row: str
    text: str
    conventions: tuple[Sentence, ...]


def sentence(item: Sentence, printer: LatexPrinter) -> str:
    return "".join(markdown_text(p) if isinstance(p, str) else f"$`{printer.doprint(p)}`$" for p in item.parts)


def written(chapter: Chapter, key: str) -> str:
    """A quantity with its abbreviations and its conditions, as one paragraph."""
    printer = LatexPrinter(chapter.vocabulary)
    items = {section.key: section.items for section in chapter.sections}

    def equations(section: str) -> str:
        found = (item for item in items.get(section, ()) if isinstance(item, Equation))
        return ", &ensp;".join(f"$`{printer.doprint(item.lhs)} = {printer.doprint(item.rhs)}`$" for item in found)

    where = f", where {equations('where')}" if equations("where") else ""
    remarks = [sentence(item, printer) for item in items[key] if isinstance(item, Sentence)]
    return " ".join([f"{equations(key)}{where}."] * bool(equations(key)) + remarks)


def declaration(model: Model) -> Iterator[tuple[str, Sentence]]:
    try:
        declared = model.declaration
    except symgeo.SymgeoError:  # A symbolic size has no one formula.
        return
    if isinstance(declared, Density):
        bounds = [bound for x, domain in declared.variables.items() for bound in domain.inequalities(x)]
        counted = all(domain.integer for domain in declared.variables.values())
        support = [part for bound in bounds for part in (", ", bound)][1:]
        label = ("Mass" if counted else "Density") + ", up to its constant" * declared.normalize
        yield label, Sentence(declared.formula, *[" for "] * bool(bounds), *support, ".")
    elif isinstance(declared, Outcomes):
        weights = [part for weight in declared.weights for part in (", ", weight)][1:]
        yield "Weights" if declared.normalize else "Probabilities", Sentence(*weights, ".")
    elif isinstance(declared, Potential):
        yield "Potential", Sentence(declared.log_partition, ".")
    elif isinstance(declared, Divergence):
        yield "Divergence", Sentence(declared.formula, ".")


def entry(name: str) -> Entry:
    manifold = symgeo.load(name)
    model = manifold._model
    metric, curvature = (build_report(manifold._derivation, [key]) for key in ("metric", "scalar_curvature"))
    of_metric, of_curvature = (chapter_of_report(report, typeset=True) for report in (metric, curvature))
    printer = LatexPrinter(of_metric.vocabulary)
    introduction = [sentence(item, printer).removesuffix(".") + "." for item in of_metric.sections[0].items]
    lines = []
    for label, stated in declaration(model):
        formulas = [part for part in stated.parts if not isinstance(part, str)]
        text = sentence(stated, LatexPrinter(Vocabulary.of(formulas, model.symbols)))
        lines.append(f"- {label}: {text if len(text) <= LONGEST_DECLARATION else f'see `symgeo recipes {name}`.'}")
    if not lines and model.source.variables:
        lines.append(f"- Density: see `symgeo recipes {name}`.")
    g, r = written(of_metric, "metric"), written(of_curvature, "scalar_curvature")
    lines.append(f"- Metric: {g if len(g) <= LONGEST_METRIC else f'see `symgeo derive {name} --only metric`.'}")
    is_curved = len(manifold.coordinates) > 1 or model.source.repetition is not None
    if is_curved and len(r) <= LONGEST_CURVATURE:
        lines.append(f"- Curvature: {r}")
    scalar = manifold.scalar_curvature if is_curved and len(r) <= LONGEST_CURVATURE else None
    constant = sentence(Sentence(scalar), printer) if scalar is not None and scalar.is_number else ""
    dimension = "any" if model.source.repetition else str(len(manifold.coordinates))
    title = markdown_text(model.name)
    cells = [f"[{name}](#{name})", title, dimension, "yes" if metric.closed_form else "no", constant]
    text = "\n".join([f"## {name}", "", " ".join([f"**{title}.**", *introduction]), "", *lines])
    return Entry(f"| {' | '.join(cells)} |", text, (*of_metric.conventions, *of_curvature.conventions))


def catalogue() -> str:
    entries = [entry(name) for name in symgeo.recipes()]
    closing = closing_chapter({stated for found in entries for stated in found.conventions}, apart=True)
    printer = LatexPrinter(closing.vocabulary)
    conventions = "\n".join(f"- {sentence(item, printer)}" for item in closing.sections[0].items)
    index = INTRODUCTION + "\n".join(found.row for found in entries)
    return "\n\n".join([index, *(found.text for found in entries), "## Conventions", conventions]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(catalogue(), encoding="utf-8")
