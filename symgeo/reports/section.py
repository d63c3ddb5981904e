"""A titled part of a report, as plain data that every format can write, and the symbols of index notation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from symgeo.core.assumptions import in_one_line


@dataclass(frozen=True, init=False)
class Sentence:
    """Words and inline formulas, joined as they are: `Sentence("The radius is ", sp.sqrt(2), ".")`."""

    parts: tuple[str | sp.Basic, ...]

    def __init__(self, *parts: str | sp.Basic) -> None:
        object.__setattr__(self, "parts", parts)


@dataclass(frozen=True)
class Equation:
    """A displayed `lhs = rhs`. The label is a few words that introduce it."""

    lhs: sp.Basic
    rhs: sp.Basic
    label: str = ""


@dataclass(frozen=True)
class Section:
    """People read `title` and `items`. JSON gets `value` under `key`, with SymPy objects in it written as strings."""

    key: str
    title: str
    items: tuple[Sentence | Equation, ...] = ()
    value: Any = None

    def formulas(self) -> Iterator[sp.Basic]:
        for item in self.items:
            parts = item.parts if isinstance(item, Sentence) else (item.lhs, item.rhs)
            yield from (part for part in parts if not isinstance(part, str))


def assumed(assumptions: Sequence[str]) -> list[Sentence]:
    """The one line that a report gives to what was not proved."""
    return [Sentence(line) for line in in_one_line(assumptions)]
