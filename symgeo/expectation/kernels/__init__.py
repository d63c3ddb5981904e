"""The kinds of integral that have a closed form. A new kind is one file here and one entry in `KERNELS`."""

from symgeo.expectation.kernels.bessel import CircularKernel, ReciprocalKernel
from symgeo.expectation.kernels.beta import BetaKernel
from symgeo.expectation.kernels.counting import CountingKernel
from symgeo.expectation.kernels.gamma import GammaKernel
from symgeo.expectation.kernels.gaussian import GaussianKernel
from symgeo.expectation.kernels.kernel import Kernel
from symgeo.expectation.kernels.logarithmic import HarmonicKernel, PolylogKernel
from symgeo.expectation.kernels.rational import RationalKernel
from symgeo.expectation.kernels.stieltjes import StieltjesKernel

KERNELS: list[type[Kernel]] = [
    GammaKernel,
    BetaKernel,
    GaussianKernel,
    RationalKernel,
    ReciprocalKernel,
    CircularKernel,
    CountingKernel,
    PolylogKernel,
    HarmonicKernel,
    StieltjesKernel,
]
