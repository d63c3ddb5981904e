"""A document as Markdown with LaTeX between dollar signs, and as the one display that a notebook shows."""

from symgeo.export.document import Document
from symgeo.export.escaping import markdown_text
from symgeo.export.latex_layout import aligned
from symgeo.export.latex_printer import LatexPrinter
from symgeo.export.typeset import Style, blocks
from symgeo.section import Equation

STYLE = Style(
    markdown_text,
    title="# %s",
    heading="## %s",
    display="$$\n\\begin{aligned}\n%s\n\\end{aligned}\n$$",
    inline_break=" ",
    room=44,
)


def write(document: Document) -> str:
    return "\n\n".join(blocks(document, STYLE)) + "\n"


def write_for_notebook(document: Document) -> str:
    """The equations and their conditions, without the prose."""
    bodies: list[str] = []
    for chapter in document.chapters:
        printer = LatexPrinter(chapter.vocabulary)
        for section in chapter.sections:
            if equations := [item for item in section.items if isinstance(item, Equation)]:
                bodies += aligned(equations, printer, STYLE.room)
        if chapter.conditions:
            bodies.append(r"&\text{for }" + r",\ ".join(map(printer.doprint, chapter.conditions)))
    rows = " \\\\\n".join(rf"&\begin{{aligned}}{body}\end{{aligned}}" for body in bodies)
    return rf"$\displaystyle \begin{{aligned}}{rows}\end{{aligned}}$"
