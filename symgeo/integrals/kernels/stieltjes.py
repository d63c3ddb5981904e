"""e^(−cu) on (0, ∞) against rational functions with poles on the negative axis: ∫ e^(−cu)/(u + d) = e^(cd) E₁(cd)."""

from symgeo.algebra import Element
from symgeo.integrals.chart import HALF_LINE, Chart
from symgeo.integrals.conditions import Reach, require
from symgeo.integrals.kernels.fractions import as_fraction, exact_part, rational_weight, reduced
from symgeo.integrals.kernels.kernel import Kernel


class StieltjesKernel(Kernel):
    name = "the exponential-integral kernel"
    intervals = (HALF_LINE,)

    def __init__(self, chart: Chart) -> None:
        super().__init__(chart)
        self.log_scale, slope = self.exponent(0, 1)
        require(slope.sign() == -1, "the weight is not known to decay exponentially", reach=Reach.EXPONENT)
        self.rate, self.weight = -slope, rational_weight(chart)

    def integral(self, function: Element, positive: list[Element]) -> Element:
        field = self.field
        top, poles = as_fraction(function * self.weight, self.chart, degree=1)
        for constant, slope in poles:
            root = -constant / slope
            require(root.sign() == -1, "the integrand may have a pole on the interval, at ", root)
        reduction = reduced(top, poles, -self.rate)
        terms = [-exact_part(reduction, field.zero)]
        for (constant, slope), residue in reduction.residues.items():
            z = self.rate * constant / slope
            terms.append(residue[0] / slope * field.powers.exp(z) * field.special.exponential_integral(z))
        return field.sum(terms)
