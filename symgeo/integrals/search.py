"""The search, shallowest first, for a chain of substitutions that ends in a kernel."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

from symgeo.integrals.chart import Chart
from symgeo.integrals.conditions import Reach, Unreduced
from symgeo.integrals.kernels import KERNELS, Kernel
from symgeo.integrals.routes import Route
from symgeo.integrals.substitutions import substitutions

T = TypeVar("T")
DEEPEST = 5
MOST_CHARTS = 48


class NoKernel(Unreduced):
    """The search is exhausted. `nearest` is the kernel that got furthest, after the fewest substitutions."""

    def __init__(self, nearest: Route) -> None:
        super().__init__("no kernel takes the integral over ", nearest.chart.lineage[0].x)
        self.nearest = nearest


class Search:
    """A tree of charts. It grows as far as some integrand needs, and is kept for the next integrand."""

    def __init__(self, chart: Chart, tree: list["Search"] | None = None) -> None:
        self.chart, self._tree = chart, [] if tree is None else tree
        self._tree.append(self)
        self._refusals: list[tuple[Reach, Route]] = []
        self._untried = substitutions(chart)
        self._children: list[list[Search]] = []

    def find(self, attempt: Callable[[Kernel], list[T]]) -> list[T]:
        """What `attempt` gives on the first kernels that together cover the interval and do not raise `Unreduced`."""
        failed: dict[Kernel, Route] = {}
        for depth in range(1 + (1 if self.chart.tangles else DEEPEST)):
            with suppress(Unreduced):
                return self._find(attempt, depth, failed)
        misses = [(Reach.INTEGRAND, route) for route in failed.values()]
        misses += [refusal for search in self._tree for refusal in search._refusals]
        _, nearest = min(misses, key=lambda miss: (-miss[0], len(miss[1].chart.lineage)))
        raise NoKernel(nearest)

    def _find(self, attempt: Callable[[Kernel], list[T]], depth: int, failed: dict[Kernel, Route]) -> list[T]:
        for kernel in self._kernels:
            if kernel not in failed:
                try:
                    return attempt(kernel)
                except Unreduced as refusal:
                    failed[kernel] = Route(kernel.name, self.chart, refusal.reason)
        for branches in self.children() if depth else ():
            with suppress(Unreduced):
                return [found for branch in branches for found in branch._find(attempt, depth - 1, failed)]
        raise Unreduced("no kernel lies within so few substitutions")

    def children(self) -> Iterator[list["Search"]]:
        yield from self._children
        while len(self._tree) < MOST_CHARTS and (charts := next(self._untried, None)):
            self._children.append([Search(chart, self._tree) for chart in charts])
            yield self._children[-1]

    @cached_property
    def _kernels(self) -> list[Kernel]:
        kernels = []
        for kind in KERNELS:
            try:
                kernels.append(kind(self.chart))
            except Unreduced as refusal:
                self._refusals.append((refusal.reach, Route(kind.name, self.chart, refusal.reason)))
        return kernels
