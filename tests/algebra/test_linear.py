import random

import pytest
import sympy as sp

from symgeo.algebra import Field
from symgeo.algebra.linear import TooLong, combination, row_reduce, with_identity
from symgeo.core.space import Domain, Space

a, b, c = sp.symbols("a b c", positive=True)
SPACE = Space(dict.fromkeys((a, b), Domain(sp.S.Zero)), {c: Domain(sp.S.Zero)})


def random_matrix(seed, size):
    """Sparse, and regular: one permutation has c as its entries."""
    rng = random.Random(seed)
    entries = [0, 0, 0, 1, -2, a, b, a + b, 1 / a]
    columns = rng.sample(range(size), size)
    return sp.Matrix(size, size, lambda i, j: c if j == columns[i] else rng.choice(entries))


def elements(matrix):
    field = Field(SPACE)
    return field, [[field(entry) for entry in row] for row in matrix.tolist()]


@pytest.mark.parametrize("seed", range(8))
def test_inverse_and_determinant(seed):
    size = 2 + seed % 3
    matrix = random_matrix(seed, size)
    field, rows = elements(matrix)
    echelon = row_reduce(with_identity(rows), size)
    assert echelon.determinant == field(matrix.det(method="laplace"))
    for i in range(size):
        for j in range(size):
            assert field.dot([(echelon.rows[i][size + k], rows[k][j]) for k in range(size)]) == int(i == j)


@pytest.mark.parametrize("seed", range(4))
def test_a_singular_matrix_has_a_null_vector(seed):
    matrix = random_matrix(seed, 3)
    matrix[:, 1] = matrix[:, 0] * a - matrix[:, 2] / b
    field, rows = elements(matrix)
    echelon = row_reduce(rows, 3)
    vector = echelon.null_vector(3)
    assert len(echelon.rows) == 2 and any(vector)
    assert not any(field.dot(zip(row, vector)) for row in rows)


def test_a_combination_has_constant_weights():
    field, forms = elements(sp.Matrix([[a, 1 / b], [sp.log(a), a / (a + b)]]))
    target = [field(c) * f - g / 2 for f, g in zip(*forms)]
    assert combination(forms, target, (a, b)) == [field(c), -field.one / 2]
    assert combination(forms, [field(a) * f for f in forms[0]], (a, b)) is None


def test_elimination_stops_at_long_entries():
    _, rows = elements(sp.Matrix([[a + b, c + 1], [a + 1, b + c]]))
    with pytest.raises(TooLong):
        row_reduce(with_identity(rows), 2, longest=2)
