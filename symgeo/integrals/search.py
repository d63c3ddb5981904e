"""The search, shallowest first, for a chain of substitutions that ends in a kernel."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

from symgeo.integrals.chart import Chart
from symgeo.integrals.conditions import Unreduced
from symgeo.integrals.kernels import KERNELS, Kernel
from symgeo.integrals.substitutions import substitutions

T = TypeVar("T")
DEEPEST = 5
MOST_CHARTS = 48


class Search:
    """A tree of charts. It grows as far as some integrand needs, and is kept for the next integrand."""

    def __init__(self, chart: Chart, tree: list[Chart] | None = None) -> None:
        self.chart, self._tree = chart, [] if tree is None else tree
        self._tree.append(chart)
        self._untried = substitutions(chart)
        self._children: list[list[Search]] = []

    def find(self, attempt: Callable[[Kernel], list[T]]) -> list[T]:
        """What `attempt` gives on the first kernels that together cover the interval and do not raise `Unreduced`."""
        failed: set[Kernel] = set()
        for depth in range(DEEPEST + 1):
            with suppress(Unreduced):
                return self._find(attempt, depth, failed)
        raise Unreduced

    def _find(self, attempt: Callable[[Kernel], list[T]], depth: int, failed: set[Kernel]) -> list[T]:
        for kernel in self._kernels:
            if kernel not in failed:
                with suppress(Unreduced):
                    return attempt(kernel)
                failed.add(kernel)
        for branches in self.children() if depth else ():
            with suppress(Unreduced):
                return [found for branch in branches for found in branch._find(attempt, depth - 1, failed)]
        raise Unreduced

    def children(self) -> Iterator[list["Search"]]:
        yield from self._children
        while len(self._tree) < MOST_CHARTS and (charts := next(self._untried, None)):
            self._children.append([Search(chart, self._tree) for chart in charts])
            yield self._children[-1]

    @cached_property
    def _kernels(self) -> list[Kernel]:
        kernels = []
        for kind in KERNELS:
            with suppress(Unreduced):
                kernels.append(kind(self.chart))
        return kernels
