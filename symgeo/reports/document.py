"""What people read, in reading order and apart from any format: chapters of sections of sentences and equations."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import sympy as sp

from symgeo.core.expressions import Definitions
from symgeo.core.quantities import QUANTITIES
from symgeo.core.writing.anatomy import InOrder
from symgeo.core.writing.notation import Differential, Labelled
from symgeo.core.writing.vocabulary import Vocabulary
from symgeo.reports.abbreviation import LINE, abbreviate, size
from symgeo.reports.components import Components, independent_components, with_named_dummies
from symgeo.reports.conventions import IN_ORDER, conventions, notation
from symgeo.reports.labels import Labels
from symgeo.reports.report import Report
from symgeo.reports.section import Equation, Section, Sentence, assumed

Item = Sentence | Equation
LONGEST_LINE_ELEMENT = 21


@dataclass(frozen=True)
class Chapter:
    """One manifold. A section with an empty title goes on without a heading."""

    title: str
    sections: tuple[Section, ...]
    vocabulary: Vocabulary
    conventions: tuple[Sentence, ...] = ()
    conditions: tuple[sp.Rel, ...] = ()


@dataclass(frozen=True)
class Writer:
    """A format that people read: how it writes a chapter, and how it binds written chapters into a document."""

    typeset: bool
    chapter: Callable[[Chapter], str]
    whole: Callable[[Sequence[str]], str] = lambda chapters: "\n\n".join(chapters) + "\n"


def chapter_of_report(report: Report, typeset: bool) -> Chapter:
    model, labels = report.model, Labels(report)
    tensors, where = independent_components(report, typeset)
    aliases = labels.aliases(where)
    symbols = {label: symbol for symbol, label in aliases.items()}
    main = {}
    for name, components in tensors.items():
        equations = []
        for index, value in components.items():
            # A component that other formulas use by its label is defined here, and not again under "where".
            label = labels.component(name, index)
            definition = where.pop(symbols[label]) if label in symbols else value
            equations.append(Equation(label, definition if value == symbols.get(label) else value))
        main[name] = _quantity(name, equations, report, labels)
    if "metric" in tensors and report.point is None:
        main = {"line_element": _line_element(tensors["metric"], labels, typeset)} | main
    order = ["line_element", *QUANTITIES]
    if given := {section.key: section for section in report.sections if section.key in order}:
        main = {key: section for key in order if (section := given.get(key) or main.get(key))}
    others = [section for section in report.sections if section.key not in given]
    introduction = Section("introduction", "", tuple(_introduction(report, labels)))
    sections = tuple(map(_with_common_factors, (introduction, *main.values(), *_where(where), *others)))
    declared = [*model.space.coordinates, *model.space.constants, *model.source.variables, model.alpha]
    vocabulary = Vocabulary.of(_formulas(sections), declared, aliases)
    named = {alias.args[0].name for alias in aliases.values()}
    stated = conventions(main.keys() & QUANTITIES.keys(), model.source.has_cubic, named)
    conditions = tuple(dict.fromkeys(c for formula in report.formulas.values() for c in formula.conditions))
    return Chapter(model.name, sections, vocabulary, (*stated, *notation(vocabulary.used)), conditions)


def chapter_of_sections(
    sections: Sequence[Section], title: str, symbols: Iterable[sp.Symbol], typeset: bool
) -> Chapter:
    vocabulary = Vocabulary.of(_formulas(sections), symbols)
    sides = [[item.rhs] for section in sections for item in section.items if isinstance(item, Equation)]
    sides, where = abbreviate(sides, {}, (), set(vocabulary.names), typeset)
    short = (with_named_dummies(side, set()) for (side,) in sides)
    shortened = [
        replace(s, items=tuple(replace(i, rhs=next(short)) if isinstance(i, Equation) else i for i in s.items))
        for s in sections
    ]
    return Chapter(title, (*shortened, *_where(where)), vocabulary, notation(vocabulary.used))


def closing_chapter(stated: Collection[Sentence], apart: bool) -> Chapter:
    """The conventions, each once: as a last section, or `apart` from the chapters that they are shared by."""
    title = "Conventions" if stated else ""
    section = Section("conventions", "" if apart else title, tuple(s for s in IN_ORDER if s in stated))
    return Chapter(title if apart else "", (section,), Vocabulary())


def _introduction(report: Report, labels: Labels) -> Iterator[Item]:
    model, space = report.model, report.model.space
    if model.description:
        yield Sentence(model.description)
    if model.reference:
        yield Sentence("Reference: ", model.reference)
    yield _listing("Coordinates, numbered from 1: " if labels.numbered else "Coordinates: ", space.coordinates)
    if space.constants:
        yield _listing("Constants: ", space.constants)
    if space.inequalities:
        yield _listing("Domain: ", space.inequalities)
    if report.point is not None:
        values = [sp.Eq(symbol, value, evaluate=False) for symbol, value in report.point.items()]
        yield _listing("At ", values, f", to {report.digits} digit{'s' * (report.digits != 1)}.")
    if report.alpha is None and model.alpha.name != "alpha" and any(n.startswith("alpha_") for n in report.formulas):
        yield Sentence("The α of the α-connections is written ", model.alpha, ".")
    if not report.closed_form:
        remains = "named below" if report.point is None else "evaluated numerically"
        yield Sentence(f"No closed form was found: the integrals or sums that remain are {remains}.")
    yield from assumed(report.assumptions)
    if report.incomplete:
        yield Sentence(f"This report is incomplete: {report.incomplete}.")
    if report.missing:
        yield Sentence(f"The Amari-Chentsov tensor and the α-quantities are left out: {report.missing.rstrip('.')}.")


def _quantity(name: str, equations: list[Equation], report: Report, labels: Labels) -> Section:
    quantity, conditions = QUANTITIES[name], report.formulas[name].conditions
    items: list[Item] = [*equations]
    if not items:
        items = [
            Sentence("All components are zero.")
            if quantity.indices
            else Equation(labels.component(name, ()), sp.S.Zero)
        ]
    if conditions:
        items.append(_listing("Exists for ", conditions))
    title = quantity.title
    return Section(name, title[0].upper() + title[1:] if title[0].isascii() else title, tuple(items))


def _line_element(metric: Components, labels: Labels, typeset: bool) -> Section:
    """Long components appear by their labels, since the metric follows at once."""
    ds = Differential("ℓ" if "s" in labels.model.names else "s")
    if len(metric) > LONGEST_LINE_ELEMENT:
        dx = [Differential(Labelled("x", upper=index)) for index in "ij"]
        return Section("line_element", "Line element", (Equation(ds**2, Labelled("g", lower="ij") * dx[0] * dx[1]),))
    differentials, terms = [Differential(coordinate) for coordinate in labels.coordinates], []
    for (i, j), value in metric.items():
        coefficient = value if size(value, typeset) <= LINE else labels.component("metric", (i, j))
        factors = [differentials[i] ** 2] if i == j else [sp.Integer(2), differentials[i], differentials[j]]
        terms.append(sp.Mul(coefficient, *factors, evaluate=False))
    return Section("line_element", "Line element", (Equation(ds**2, InOrder(*terms) if terms else sp.S.Zero),))


def _with_common_factors(section: Section) -> Section:
    """−(N + 1)/2, which SymPy would multiply out."""

    def gathered(item: Item) -> Item:
        if not isinstance(item, Equation) or type(item.rhs) is not sp.Add:
            return item
        factors = [term.as_coeff_Mul()[0] for term in item.rhs.args]
        if len(set(map(abs, factors))) > 1 or abs(factors[0]) == 1 or not factors[0].is_Rational:
            return item
        common = factors[-1]
        return replace(item, rhs=sp.Mul(common, item.rhs / common, evaluate=False))

    return replace(section, items=tuple(map(gathered, section.items)))


def _where(where: Definitions) -> list[Section]:
    equations = tuple(Equation(symbol, definition) for symbol, definition in where.items())
    return [Section("where", "Where", equations)] if equations else []


def _listing(opening: str, formulas: Iterable[sp.Basic], ending: str = ".") -> Sentence:
    parts = [part for formula in formulas for part in (", ", formula)]
    return Sentence(opening, *parts[1:], ending)


def _formulas(sections: Iterable[Section]) -> list[sp.Basic]:
    return [formula for section in sections for formula in section.formulas()]
