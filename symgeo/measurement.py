"""A divergence, an entropy or a distance, as it is handed to the user."""

from dataclasses import dataclass

import sympy as sp


@dataclass(frozen=True)
class Measurement:
    """Without points, `formula` is general and `value` is None. With points, `formula` is the exact value, or None
    where only a number could be found. `value` is `oo` or a Float whose every digit is right.

    `conditions` is what must hold, beyond the declared domains, for the formula. `note` says what else a reader
    should know.
    """

    formula: sp.Expr | None
    value: sp.Expr | None = None
    conditions: tuple[sp.Rel, ...] = ()
    note: str = ""

    @property
    def closed_form(self) -> bool:
        return self.formula is not None and not self.formula.has(sp.Integral, sp.Sum)

    def __float__(self) -> float:
        if self.value is None:
            raise TypeError("this result has no numerical value, because no points were given")
        return float(self.value)
