"""A document as LaTeX: complete, or as a fragment to `\\input`."""

from dataclasses import replace

from symgeo.export.document import Document
from symgeo.export.escaping import latex_text
from symgeo.export.typeset import Style, blocks

WHOLE = Style(
    latex_text,
    title=r"\section*{%s}",
    heading=r"\subsection*{%s}",
    display="\\begin{align*}\n%s\n\\end{align*}",
    inline_break=r" \allowbreak ",
    room=46,
)
# The line of the standard article class at 12 points, its narrowest.
FRAGMENT = replace(WHOLE, room=32.5)
PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper,margin=22mm]{geometry}
\usepackage{amsmath}
\begin{document}
"""
SETTINGS = r"\allowdisplaybreaks\raggedright"


def write_whole(document: Document) -> str:
    return f"{PREAMBLE}{SETTINGS}\n\n{_body(document, WHOLE)}\n\n\\end{{document}}\n"


def write_fragment(document: Document) -> str:
    return f"% Needs \\usepackage{{amsmath}}.\n\\begingroup{SETTINGS}\n\n{_body(document, FRAGMENT)}\n\\par\\endgroup\n"


def _body(document: Document, style: Style) -> str:
    # A blank line before a display would add an empty line to the page.
    return "\n\n".join(blocks(document, style)).replace("\n\n\\begin{align*}", "\n\\begin{align*}")
