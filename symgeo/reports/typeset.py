"""What LaTeX and Markdown share: headings, paragraphs with inline formulas, and runs of equations."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from symgeo.reports.document import Chapter
from symgeo.reports.latex_layout import aligned, inline
from symgeo.reports.latex_printer import LatexPrinter
from symgeo.reports.section import Equation, Section, Sentence


@dataclass(frozen=True)
class Style:
    """The templates take their content at `%s`. `room` is the width of a line in ems."""

    escape: Callable[[str], str]
    title: str
    heading: str
    display: str
    inline_break: str
    room: float


def blocks(chapter: Chapter, style: Style) -> Iterator[str]:
    if chapter.title.strip():
        yield style.title % style.escape(chapter.title)
    printer = LatexPrinter(chapter.vocabulary)
    for section in chapter.sections:
        yield from _section(section, printer, style)


def _section(section: Section, printer: LatexPrinter, style: Style) -> Iterator[str]:
    if section.title and section.items:
        yield style.heading % style.escape(section.title)
    for run in _runs(section):
        if isinstance(run, Sentence):
            yield "".join(style.escape(p) if isinstance(p, str) else _inline(p, printer, style) for p in run.parts)
        else:
            yield from (style.display % body for body in aligned(run, printer, style.room))


def _inline(formula: object, printer: LatexPrinter, style: Style) -> str:
    return f"${style.inline_break.join(inline(formula, printer, style.room))}$"


def _runs(section: Section) -> list[Sentence | list[Equation]]:
    """Equations that follow each other are set together, unless one has a label to introduce it."""
    runs: list[Sentence | list[Equation]] = []
    for item in section.items:
        if isinstance(item, Sentence):
            runs.append(item)
        elif item.label:
            runs += [Sentence(item.label), [item]]
        elif runs and isinstance(runs[-1], list):
            runs[-1].append(item)
        else:
            runs.append([item])
    return runs
