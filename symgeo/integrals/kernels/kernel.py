"""What every kernel provides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import comb

from symgeo.algebra import Element
from symgeo.integrals.chart import Chart
from symgeo.integrals.conditions import Unreduced


class Kernel(ABC):
    """A kind of weight. The constructor raises `Unreduced` if the chart shows another kind.

    ∫ weight·f du = exp(`log_scale`) · `integral`(f). A kernel moves as much as it can into `log_scale`, because that
    is the weight for the next variable out.
    """

    log_scale: Element

    def __init__(self, chart: Chart) -> None:
        self.chart, self.field, self.u = chart, chart.field, chart.variable

    @abstractmethod
    def integral(self, function: Element, positive: list[Element]) -> Element:
        """Raises `Unreduced` for a function outside its class. Appends to `positive` what convergence needs."""

    def exponent(self, *degrees: int) -> list[Element]:
        """The coefficients of these powers of u in the weight's exponent, which must hold no others."""
        terms = self.chart.laurent(self.chart.exponent)
        require(terms.keys() <= set(degrees))
        return [terms.get(degree, self.field.zero) for degree in degrees]


def require(condition: object) -> None:
    if not condition:
        raise Unreduced


def moment_from_cumulants(cumulants: Sequence[Element], one: Element) -> Element:
    """m_n = Σ C(n−1, k) κ_(k+1) m_(n−1−k), for n the number of cumulants."""
    moments = [one]
    for n in range(len(cumulants)):
        moments.append(one.field.dot([(cumulants[k] * comb(n, k), moments[n - k]) for k in range(n + 1)]))
    return moments[-1]
