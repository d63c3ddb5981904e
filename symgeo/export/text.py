"""A document as plain text, 80 columns wide."""

import re
import textwrap
from collections.abc import Iterator

from symgeo.export.document import Document
from symgeo.export.escaping import printable
from symgeo.export.printers import TextPrinter
from symgeo.export.vocabulary import Vocabulary
from symgeo.section import Equation, Section, Sentence

WIDTH, INDENT, DEEPEST_HANG = 80, "  ", 24
# Where a line may break, and how many levels of brackets a break there is as bad as.
BREAKS = {" = ": 0, " + ": 0, " - ": 0, "/": 0.4, "*": 0.8, ", ": 0.2}
TOKEN = re.compile(r" [-+=] |, |[*/(){}\[\]]")
NO_BREAK = "\0"


def write(document: Document) -> str:
    blocks = []
    for chapter in document.chapters:
        if title := textwrap.wrap(printable(chapter.title), WIDTH):
            blocks.append([*title, "=" * max(map(len, title))])
        printer = TextPrinter(chapter.vocabulary)
        blocks += [list(_section(section, printer)) for section in chapter.sections]
    blocks.append(list(_section(document.conventions, TextPrinter(Vocabulary()))))
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _section(section: Section, printer: TextPrinter) -> Iterator[str]:
    indent = INDENT if section.title else ""
    if section.items:
        yield from textwrap.wrap(printable(section.title), WIDTH)
    for item in section.items:
        if isinstance(item, Sentence):
            yield from _sentence(item, printer, indent)
        else:
            yield from _sentence(Sentence(item.label), printer, indent)
            yield from _equation(item, printer, indent)


def _sentence(sentence: Sentence, printer: TextPrinter, indent: str) -> list[str]:
    def written(part: object) -> str:
        if isinstance(part, str):
            return printable(part)
        return " ".join(line.replace(" ", NO_BREAK) for line in broken(printer.doprint(part), WIDTH - 8, WIDTH - 8))

    text = "".join(map(written, sentence.parts)).strip()
    lines = textwrap.wrap(text, WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False)
    return [line.replace(NO_BREAK, " ") for line in lines]


def _equation(equation: Equation, printer: TextPrinter, indent: str) -> list[str]:
    lhs, rhs = printer.doprint(equation.lhs), printer.doprint(equation.rhs)
    hang = indent + " " * (len(lhs) + 3 if len(lhs) + 3 <= DEEPEST_HANG else 4)
    first, *others = broken(f"{lhs} = {rhs}", WIDTH - len(indent), WIDTH - len(hang))
    return [indent + first, *(hang + line for line in others)]


def broken(formula: str, first_width: int, width: int) -> list[str]:
    """The formula in lines, each break as far outside all brackets as the line allows."""
    if len(formula) <= first_width:
        return [formula]
    places, depth = [], 0
    for token in TOKEN.finditer(formula):
        depth += (token[0] in "({[") - (token[0] in ")}]")
        if token[0] in BREAKS:
            place = token.end() if token[0] == ", " else token.start() + token[0].startswith(" ")
            places.append((place, depth + BREAKS[token[0]]))
    lines, start, room, passed = [], 0, first_width, 0
    while len(formula) - start > room:
        near = [(i, *places[i]) for i in range(passed, min(passed + room, len(places))) if places[i][0] - start <= room]
        if near:
            # A short line counts against a break too: one that is two thirds empty, like two levels of brackets.
            passed, end, _ = min(near, key=lambda p: p[2] + 4.5 * (1 - (p[1] - start) / room) ** 2)
            passed += 1
        else:
            end = start + room
        lines.append(formula[start:end].rstrip())
        start, room = end, width
    return [*lines, formula[start:]]
