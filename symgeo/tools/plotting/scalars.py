"""A scalar quantity as a curve over one symbol, or as a map over two."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import sympy as sp

from symgeo.core.errors import InputError
from symgeo.core.formula import Formula
from symgeo.core.progress import stage
from symgeo.core.quantities import QUANTITIES
from symgeo.core.space import Domain, Point, Space
from symgeo.families.reading.values import exact_value, quantity_name, read_point
from symgeo.geometry.singular import zero_sets
from symgeo.manifold import Manifold
from symgeo.numerics.doubles.compiled import compile_numpy
from symgeo.reports import latex_of
from symgeo.reports.labels import Labels
from symgeo.reports.report import Report
from symgeo.tools.plotting.pictures import FilePath, new_figure, saved
from symgeo.tools.plotting.sampling import Array, blank_where_refuted, sampled

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Range = str | Sequence[Any]
# Points along an axis, by the number of axes: for a closed form, for one with integrals, and at most.
POINTS = {1: (600, 120, 100_000), 2: (200, 40, 1000)}
DECADES_FOR_LOGARITHM = 2
LOCUS: dict[str, Any] = {"color": "black", "linewidth": 1.1, "linestyle": "--"}


def plot(
    manifold: Manifold,
    x: Range,
    y: Range | None = None,
    *,
    at: Mapping[Any, Any] | str | None = None,
    quantity: str = "scalar_curvature",
    alpha: Any = None,
    points: int | None = None,
    path: FilePath | None = None,
) -> "Figure":
    """A matplotlib figure, saved if a path is given. A range is "J=0.05:1.2" or (J, 0.05, 1.2).

    The quantity is a scalar, or an entry such as "metric[mu, mu]". `at` gives the other symbols their values.
    """
    space = manifold._model.space
    ranges = [_range(given, space) for given in (x, y) if given is not None]
    fixed = _fixed(at, space, [symbol for symbol, _, _ in ranges])
    formula, label = _scalar(manifold, quantity, alpha)
    usual, rough, most = POINTS[len(ranges)]
    count = (usual if formula.closed_form else rough) if points is None else points
    if not isinstance(count, int) or not 2 <= count <= most:
        raise InputError(f"the points along an axis number from 2 to {most}, not {count}")
    grids = dict(zip([s for s, _, _ in ranges], np.meshgrid(*(np.linspace(a, b, count) for _, a, b in ranges))))
    with stage("evaluating on the grid"):
        values, left_blank = sampled(formula, space, grids, fixed)
        checked = blank_where_refuted(values, formula, space, grids, fixed)
    if np.isnan(values).all():
        raise InputError("no point of these ranges is in the domain, or the quantity exists at none; move the ranges")
    with stage("drawing"):
        figure = new_figure(manifold.name)
        axes, written = figure.subplots(), [f"${latex_of(s, space.domains)}$" for s in (*grids, label)]
        factors = zero_sets(formula, space, thorough=False).singular
        walls = compile_numpy(factors, [*grids, *fixed])(*grids.values(), *map(float, fixed.values()))
        (_curve if len(grids) == 1 else _map)(axes, list(grids.values()), values, walls, written)
        remarks = [f"${latex_of(sp.Eq(s, value, evaluate=False), space.domains)}$" for s, value in fixed.items()]
        remarks += [f"{left_blank} points are blank for lack of precision"] * bool(left_blank)
        remarks += [f"rests on assumptions, checked at {checked} points"] * bool(checked)
        axes.set_title(", ".join(remarks), fontsize="medium")
    return saved(figure, path)


def _range(given: Range, space: Space) -> tuple[sp.Symbol, float, float]:
    parts = re.split(r"[=:]|\.\.", given) if isinstance(given, str) else list(given)
    if len(parts) != 3:
        raise InputError(f"{given!r} is not a range; write the name and its two ends, as in sigma=0.1:2")
    unbounded = Space(dict.fromkeys(space.domains, Domain()))
    ((symbol, lower),) = read_point({str(parts[0]).strip(): parts[1]}, unbounded, complete=False).items()
    if not lower < (upper := exact_value(parts[2])):
        raise InputError(f"the range of {symbol} is empty; put the lower end first")
    return symbol, float(lower), float(upper)


def _fixed(at: Mapping[Any, Any] | str | None, space: Space, moving: list[sp.Symbol]) -> Point:
    fixed = read_point(at or {}, space, complete=False)
    if len({*moving, *fixed}) < len(moving) + len(fixed):
        raise InputError("a symbol is given twice; put each on one axis, or under --at")
    if missing := [symbol.name for symbol in space.domains if symbol not in [*moving, *fixed]]:
        raise InputError(f"there is no value for {', '.join(missing)}; add --at {missing[0]}=..., or put it on an axis")
    return fixed


def _scalar(manifold: Manifold, quantity: str, alpha: Any) -> tuple[Formula, sp.Expr]:
    head, _, rest = quantity.partition("[")
    name, names = quantity_name(head), [coordinate.name for coordinate in manifold.coordinates]
    if alpha is not None and f"alpha_{name}" in QUANTITIES:
        name = f"alpha_{name}"
    if name.startswith("alpha_") != (alpha is not None):
        raise InputError(f"{name} {'needs a value for' if alpha is None else 'does not depend on'} --alpha")
    formula, labels = manifold.formula(name, alpha), rest.replace(",", " ").replace("]", " ").split()
    rank = len(formula.shape)
    labels = labels or names * rank * (len(names) == 1)
    if len(labels) != rank or not set(labels) <= set(names) or (rank and manifold._derivation.repetition):
        example = f"{name}[{','.join(names[:1] * rank)}]" if rank else name
        raise InputError(f"a plot shows one number at each point; write it as in {example}, with fixed sizes")
    index = tuple(map(names.index, labels))
    label = Labels(Report(manifold._model, alpha=None if alpha is None else exact_value(alpha))).component(name, index)
    return replace(formula, shape=(), components={(): formula.components.get(index, sp.S.Zero)}), label


def _linear_range(values: Array) -> float | None:
    """Where the values span decades, the size below which a signed logarithmic scale turns linear."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    if not sizes.size or sizes.max() < 10**DECADES_FOR_LOGARITHM * np.quantile(sizes, 0.2):
        return None
    return float(10 ** np.floor(np.log10(max(np.quantile(sizes, 0.1), sizes.max() * 1e-8))))


def _curve(axes: "Axes", grids: list[Array], values: Array, walls: list[Array], labels: list[str]) -> None:
    (x,), values = grids, values.copy()
    crossings = sorted({i for wall in walls for i in np.flatnonzero(wall[:-1] * wall[1:] <= 0)})
    for number, i in enumerate(crossings):
        axes.axvline((x[i] + x[i + 1]) / 2, label=None if number else "singular locus", **LOCUS)
    gaps = [i + 1 for i in crossings]
    axes.plot(np.insert(x, gaps, np.nan), np.insert(values, gaps, np.nan))
    if linear := _linear_range(values):
        axes.set_yscale("symlog", linthresh=linear)
    axes.set(xlabel=labels[0], ylabel=labels[1], xlim=(x[0], x[-1]))
    axes.grid(alpha=0.25)
    if crossings:
        axes.legend()


def _map(axes: "Axes", grids: list[Array], values: Array, walls: list[Array], labels: list[str]) -> None:
    from matplotlib.colors import LogNorm, Normalize, SymLogNorm

    low, high, linear = np.nanmin(values), np.nanmax(values), _linear_range(values)
    signed, reach = low < 0 < high, max(-low, high)
    ends = (-reach, reach) if signed else (low, high)
    if linear is None:
        norm = Normalize(*ends) if high - low > 1e-9 * reach else Normalize(low - 1, high + 1)
    else:
        norm = LogNorm(*ends) if low > 0 else SymLogNorm(linear, 0.5, *ends)
    mesh = axes.pcolormesh(*grids, values, norm=norm, cmap="coolwarm" if signed else "viridis", rasterized=True)
    axes.figure.colorbar(mesh, ax=axes, label=labels[2])
    crossed = [wall for wall in walls if np.nanmin(wall) < 0 < np.nanmax(wall)]
    for wall in crossed:
        axes.contour(*grids, wall, levels=[0], colors="black", linewidths=1.1, linestyles="--")
    if crossed:
        axes.plot([], [], label="singular locus", **LOCUS)
        axes.legend(loc="upper right")
    axes.set(xlabel=labels[0], ylabel=labels[1])
