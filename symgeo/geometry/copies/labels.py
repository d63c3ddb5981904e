"""Labels that tell copies apart, and the patterns in which the indices of a tensor can repeat them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import sympy as sp

from symgeo.families.model import Model
from symgeo.families.models.copies import Copies, entry

# A coordinate of one copy by its position, with the label of the copy, or None for a shared parameter.
Slot = tuple[int, int | None]
Slots = tuple[Slot, ...]
# The Riemann tensor has four indices, and its formula sums over a fifth.
LABELS = 5


def index_letters(model: Model) -> tuple[str, ...]:
    """i, j, k, l, m, but for those that would clash with a declared name."""
    assert isinstance(model.source, Copies)
    own, taken = model.source.own, model.names
    candidates = [*"ijklmnpqrs", *(f"i{n}" for n in range(len(taken) + LABELS))]
    return tuple(c for c in candidates if taken.isdisjoint([c, *(entry(s, c).name for s in own)]))[:LABELS]


def one_copy(model: Model, letters: Sequence[str]) -> Model:
    """The model of the factor. Its space also holds mu_i, mu_j, … as constants, so that results can use them."""
    source, space = model.source, model.space
    assert isinstance(source, Copies)
    for letter in letters:
        renamed: Mapping[sp.Symbol, sp.Expr] = {symbol: entry(symbol, letter) for symbol in source.own}
        domains = {renamed[symbol]: space.domains[symbol].substituted(renamed) for symbol in source.own}
        space = space.extended(domains, [r.xreplace(renamed) for r in model.space.assume if r.has(*source.own)])
    return replace(model, source=source.factor, space=space)


def patterns(labels: Sequence[int | None]) -> Iterator[tuple[int | None, ...]]:
    """Every way for distinct labels to coincide; labels that coincide take the least of them."""
    order = sorted(label for label in labels if label is not None)
    merges: list[dict[int | None, int | None]] = [{None: None}]
    for label in order:
        merges = [m | {label: to} for m in merges for to in [label, *(k for k in order if m.get(k) == k)]]
    return (tuple(merge[label] for label in labels) for merge in merges)
