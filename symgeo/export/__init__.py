"""Reports and sections in each format. A format is a module, imported when first asked for."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

from symgeo.errors import InputError

if TYPE_CHECKING:
    import sympy as sp

    from symgeo.export.report import Report
    from symgeo.section import Section

# The formats that people read → the module and the function that write a `Document`.
WRITERS = {
    "text": ("text", "write"),
    "markdown": ("markdown", "write"),
    "notebook": ("markdown", "write_for_notebook"),
    "latex": ("latex", "write_whole"),
    "latex-fragment": ("latex", "write_fragment"),
}


def render(reports: Sequence["Report"], format: str) -> str:
    """The reports as one text. The format is `json`, `python` or one of `WRITERS`."""
    if format in ("json", "python"):
        return _load(format, "write_reports")(reports)
    from symgeo.export.document import document_of_reports

    return _writer(format)(document_of_reports(reports, typeset=format != "text"))


def render_sections(
    sections: Sequence["Section"], format: str, *, title: str = "", symbols: Iterable["sp.Symbol"] = ()
) -> str:
    """Sections without a report. JSON is the object {key: value}. `symbols` are the declared ones, in order."""
    if format == "json":
        return _load("json", "write_sections")(sections, symbols)
    from symgeo.export.document import document_of_sections

    return _writer(format)(document_of_sections(sections, title, symbols, typeset=format != "text"))


def latex_of(expr: "sp.Basic", symbols: Iterable["sp.Symbol"] = ()) -> str:
    """One formula in LaTeX that matplotlib's mathtext reads too, without dollar signs.

    Pass the declared `symbols`: `sigma2` is σ₂ beside a `sigma1`, and σ² otherwise.
    """
    from symgeo.export.latex_printer import LatexPrinter
    from symgeo.export.vocabulary import Vocabulary

    return LatexPrinter(Vocabulary.of([expr], symbols)).doprint(expr)


def _writer(format: str) -> Any:
    if format not in WRITERS:
        raise InputError(f"there is no format {format!r} for this result; choose from {', '.join(WRITERS)} and json")
    return _load(*WRITERS[format])


def _load(module: str, function: str) -> Any:
    return getattr(import_module(f"symgeo.export.{module}"), function)
