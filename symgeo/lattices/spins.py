"""The Boltzmann law p ∝ exp(−H) of finitely many spins, with states of equal energy counted together."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import product
from math import lcm, prod

import numpy as np
import sympy as sp

from symgeo.errors import InputError
from symgeo.models.model import Potential, Probabilities, Source
from symgeo.models.space import Domain, Space

MOST_STATES = 2**20
MOST_LOCAL_STATES = 4096
LARGEST_MULTIPLE = 2**40


def boltzmann_source(energy: sp.Expr, spins: Mapping[sp.Symbol, Domain], space: Space) -> Source:
    """The energy is a sufficient statistic, so its levels have the geometry of the states."""
    levels = energy_levels(energy, spins)
    weights = [count * sp.exp(-level) for level, count in levels.items()]
    if all(not level.diff(theta).has(*space.coordinates) for level in levels for theta in space.coordinates):
        return Potential(sp.log(sp.Add(*weights)))
    return Probabilities(tuple(weights), normalize=True)


def energy_levels(energy: sp.Expr, spins: Mapping[sp.Symbol, Domain]) -> dict[sp.Expr, int]:
    """Each value of the energy, exactly, with the number of states that have it."""
    values = _values(spins)
    shape = [len(run) for run in values.values()]
    # H = Σ coupling · multiple, where each multiple is rational and is tabulated over the few spins that it uses.
    tables: dict[sp.Expr, list[np.ndarray]] = defaultdict(list)
    for term in sp.Add.make_args(sp.expand_mul(energy)):
        own = [spin for spin in spins if term.has(spin)]
        if prod(len(values[spin]) for spin in own) > MOST_LOCAL_STATES:
            raise InputError(f"a term of the energy joins too many spins: the limit is {MOST_LOCAL_STATES} states")
        states = product(*(values[spin] for spin in own))
        parts = [sp.expand(term.xreplace(dict(zip(own, state)))).as_coefficients_dict() for state in states]
        for coupling in dict.fromkeys(coupling for part in parts for coupling in part):
            table = np.array([sp.Rational(part.get(coupling, 0)) for part in parts], dtype=object)
            tables[coupling].append(table.reshape([len(values[s]) if s in own else 1 for s in spins]))
    units, columns = [], []
    for coupling, terms in tables.items():
        denominator = lcm(*(multiple.q for table in terms for multiple in table.flat))
        if any(abs(multiple) * denominator > LARGEST_MULTIPLE for table in terms for multiple in table.flat):
            raise InputError("the numbers in the energy are too large or too long; make them constants")
        units.append(coupling / denominator)
        columns.append(sum(((table * denominator).astype(np.int64) for table in terms), np.zeros(shape, np.int64)))
    rows, counts = np.unique(np.stack([column.ravel() for column in columns], axis=1), axis=0, return_counts=True)
    return {sp.Add(*(int(k) * unit for k, unit in zip(row, units))): int(count) for row, count in zip(rows, counts)}


def _values(spins: Mapping[sp.Symbol, Domain]) -> dict[sp.Symbol, list[sp.Integer]]:
    for spin, domain in spins.items():
        if not (domain.integer and domain.lower.is_Integer and domain.upper.is_Integer):
            raise InputError(f"{spin} must have finitely many values; declare it as spin, spins(L, L) or 0..2")
    if prod(domain.upper - domain.lower + 1 for domain in spins.values()) > MOST_STATES:
        raise InputError(f"the system is too large: the limit is {MOST_STATES} states")
    return {spin: list(map(sp.Integer, range(domain.lower, domain.upper + 1))) for spin, domain in spins.items()}
