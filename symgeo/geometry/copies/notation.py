"""From components to index notation: one formula in Kronecker deltas for each block of a tensor."""

from collections.abc import Callable
from functools import partial
from itertools import product

import sympy as sp

from symgeo.algebra import Element
from symgeo.core.formula import Formula, Index
from symgeo.core.progress import stage
from symgeo.core.quantities import QUANTITIES
from symgeo.geometry.copies.geometry import CopiesGeometry
from symgeo.geometry.copies.labels import patterns

Pattern = tuple[int | None, ...]
# The letters of the slots, by number from i: Γ^k_ij and R^l_kij. Other tensors have theirs in order.
SLOT_LABELS = {"^__": (2, 0, 1), "^___": (3, 2, 0, 1)}


def slot_labels(quantity: str) -> tuple[int, ...]:
    indices = QUANTITIES[quantity].indices
    return SLOT_LABELS.get(indices, tuple(range(len(indices))))


def indexed_formula(geometry: CopiesGeometry, quantity: str, alpha: sp.Expr | None) -> Formula:
    """The tensor in blocks, one for each choice of one copy's coordinates: [[δ_ij/σ², 0], [0, 2N/σ²]]."""
    kind, size = QUANTITIES[quantity], len(geometry.coordinates)
    component = _component(geometry, quantity, geometry.field(alpha or 0))
    with stage(kind.title):
        blocks = {
            block: _written(geometry, _coefficients(geometry, component, block, slot_labels(quantity)))
            for block in product(range(size), repeat=len(kind.indices))
        }
    components = {block: value for block, value in blocks.items() if value != 0}
    where = geometry.field.names.where(components.values())
    return Formula((size,) * len(kind.indices), components, where, geometry.conditions(kind.needs_cubic))


def _component(geometry: CopiesGeometry, quantity: str, alpha: Element) -> Callable[..., Element]:
    name = "cubic" if quantity == "amari_chentsov" else quantity.removeprefix("alpha_")
    takes_alpha = name in ("connection", "riemann", "ricci", "scalar_curvature")
    return partial(getattr(geometry, name), alpha) if takes_alpha else getattr(geometry, name)


def _coefficients(
    geometry: CopiesGeometry, component: Callable[..., Element], block: Index, labels: tuple[int, ...]
) -> dict[tuple[tuple[int, int], ...], Element]:
    """The coefficient of each product of deltas, which is given by its pairs of labels.

    A product of deltas is also 1 where more labels coincide than it asks for. So the patterns are taken from the finest
    on, and each keeps what the finer ones leave unexplained.
    """
    distinct = [label if position in geometry.own else None for position, label in zip(block, labels)]
    found: dict[tuple[tuple[int, int], ...], Element] = {}
    for pattern in sorted(patterns(distinct), key=lambda p: -len(set(p))):
        merged = dict(zip(distinct, pattern))
        finer = [c for pairs, c in found.items() if all(merged[a] == merged[b] for a, b in pairs)]
        explained = geometry.renamed(geometry.field.sum(finer), tuple(merged.items()))
        value = component(*zip(block, pattern)) - explained
        if not value.vanishes():
            found[tuple((a, b) for b, a in merged.items() if a is not None and b is not None and a != b)] = value
    return found


def _written(geometry: CopiesGeometry, coefficients: dict[tuple[tuple[int, int], ...], Element]) -> sp.Expr:
    """Products of deltas whose coefficients agree up to sign share a bracket."""
    letters = [sp.Symbol(letter, integer=True) for letter in geometry.letters]
    brackets: dict[Element, sp.Expr] = {}
    for pairs, value in coefficients.items():
        deltas = sp.Mul(*(sp.KroneckerDelta(letters[a], letters[b]) for a, b in pairs))
        value, deltas = (-value, -deltas) if -value in brackets else (value, deltas)
        brackets[value] = brackets.get(value, 0) + deltas
    terms = [(value.to_sympy(), bracket) for value, bracket in brackets.items()]
    return sp.Add(*(-c * -b if b.is_Add and c.could_extract_minus_sign() else c * b for c, b in terms))
