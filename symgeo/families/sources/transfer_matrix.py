"""The potential per site of an endless chain: the logarithm of the transfer matrix's largest eigenvalue."""

import mpmath
import sympy as sp
from sympy.utilities.iterables import strongly_connected_components

from symgeo.algebra import Field
from symgeo.algebra.spectrum import characteristic_factors
from symgeo.core.errors import InputError, MathError
from symgeo.core.space import Point, Space
from symgeo.families.model import Model
from symgeo.families.reading.context import Context
from symgeo.families.sources.potential import PotentialSource
from symgeo.numerics.compiled import value_at
from symgeo.numerics.points import sample_points

LARGEST_MATRIX = 8
SAMPLE_POINTS = 6


class TransferMatrixSource(PotentialSource):
    has_law = False

    @classmethod
    def read(cls, context: Context) -> Model:
        matrix, space = context.matrix(context.field("transfer_matrix")), context.space()
        return Model(cls(free_energy(matrix, space)), space)


def free_energy(matrix: sp.ImmutableMatrix, space: Space) -> sp.Expr:
    if not matrix.is_square or matrix.rows > LARGEST_MATRIX:
        raise InputError(f"a transfer matrix is square, and the limit of its size is {LARGEST_MATRIX}")
    points, (roots, are_all) = sample_points(space, SAMPLE_POINTS), _roots(matrix, space)
    with mpmath.workdps(60):
        largest = [_largest_eigenvalue(matrix, point) for point in points]
        if _is_irreducible(matrix, space):
            # By Perron and Frobenius the largest eigenvalue is simple, so it stays the same root throughout.
            for root in roots:
                if all(mpmath.almosteq(value_at(root, p), value, 1e-30) for p, value in zip(points, largest)):
                    return sp.log(root)
        elif are_all:
            return sp.log(sp.Max(*roots, evaluate=len(roots) == 1))
    raise MathError(
        "the largest eigenvalue of the transfer matrix is no root of one linear or quadratic factor of its "
        "characteristic polynomial; declare a finite chain under `hamiltonian` instead"
    )


def _is_irreducible(matrix: sp.ImmutableMatrix, space: Space) -> bool:
    """Whether entries that are proved positive lead from every state to every other."""
    field = Field.suited_to(matrix.values(), space)
    steps = [index for index, entry in matrix.todok().items() if field(entry).sign() == 1]
    return len(strongly_connected_components((range(matrix.rows), steps))) == 1


def _roots(matrix: sp.ImmutableMatrix, space: Space) -> tuple[list[sp.Expr], bool]:
    """The larger root of each factor of degree 1 or 2, and whether there is no other factor."""
    field, roots, are_all = Field.suited_to(matrix.values(), space), [], True
    for factor in characteristic_factors([list(map(field, row)) for row in matrix.tolist()]):
        if len(factor) == 2:
            roots.append((-factor[0]).to_sympy())
        elif len(factor) == 3:
            middle = -factor[1] / 2
            parts = [_with_cosh(part.to_sympy()) for part in (middle, middle * middle - factor[0])]
            roots.append(parts[0] + sp.sqrt(parts[1]))
        else:
            are_all = False
    return roots, are_all


def _with_cosh(expr: sp.Expr) -> sp.Expr:
    """In hyperbolic functions of each symbol whose sign it ignores, as it does that of a field."""
    expr = sp.expand(expr)
    even = {s for s in expr.free_symbols if sp.expand(expr.xreplace({s: -s})) == expr}
    growths = [growth for growth in expr.atoms(sp.exp) if growth.free_symbols <= even]
    return sp.expand(expr.xreplace({g: sp.cosh(g.args[0]) + sp.sinh(g.args[0]) for g in growths}))


def _largest_eigenvalue(matrix: sp.ImmutableMatrix, point: Point) -> mpmath.mpf:
    entries = [value_at(entry, point) for entry in matrix]
    if any(mpmath.im(entry) or entry < 0 for entry in entries):
        raise MathError("the transfer matrix has a negative entry in the declared domain, but it holds weights")
    rows = mpmath.matrix([entries[i : i + matrix.cols] for i in range(0, len(entries), matrix.cols)])
    return entries[0] if len(entries) == 1 else max(map(mpmath.re, mpmath.eig(rows, right=False)))
