"""Linear questions of sign, compared with every integer point of a small region."""

import random
from itertools import product

import sympy as sp

from symgeo.algebra import Field
from symgeo.core.space import Domain, Space


def test_a_linear_sign_among_dependent_ranges_is_proved_exactly_where_it_holds():
    m, n, k = sp.symbols("m n k", integer=True)
    ranges = {m: (2, 6), n: (1, m - 1), k: (n, m)}
    field = Field(Space({s: Domain(*map(sp.S, ends), integer=True) for s, ends in ranges.items()}))
    points = [p for p in product(range(2, 7), range(1, 7), range(7)) if p[1] < p[0] and p[1] <= p[2] <= p[0]]
    rng = random.Random(0)
    for _ in range(60):
        a, b, c = (rng.choice([-2, -1, 1, 2]) for _ in range(3))
        least = min(a * x + b * y + c * z for x, y, z in points)
        touching = field(a * m + b * n + c * k - least)
        assert (touching + 1).sign() == 1
        assert touching.sign() is None
        assert field.signs.is_nonnegative(touching)
        assert not field.signs.is_nonnegative(touching - 1)
