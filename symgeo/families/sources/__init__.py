"""One class for each source of a recipe. A new source is one file here and one entry in `SOURCES`."""

from symgeo.families.model import Source
from symgeo.families.sources.copies import CopiesSource
from symgeo.families.sources.density import DensitySource
from symgeo.families.sources.divergence import DivergenceSource
from symgeo.families.sources.hamiltonian import HamiltonianSource
from symgeo.families.sources.law import LawSource
from symgeo.families.sources.matrices import MatrixSource
from symgeo.families.sources.metric import MetricSource
from symgeo.families.sources.potential import PotentialSource
from symgeo.families.sources.probabilities import ProbabilitiesSource
from symgeo.families.sources.pullback import PullbackSource
from symgeo.families.sources.quantile import QuantileSource
from symgeo.families.sources.quantum import DensityMatrixSource, StateSource
from symgeo.families.sources.regression import RegressionSource
from symgeo.families.sources.transfer_matrix import TransferMatrixSource

SOURCES: dict[str, list[type[Source]]] = {
    "density": [MatrixSource, LawSource, CopiesSource, DensitySource],
    "cdf": [LawSource],
    "survival": [LawSource],
    "hazard": [LawSource],
    "quantile": [QuantileSource],
    "probabilities": [ProbabilitiesSource],
    "potential": [PotentialSource],
    "metric": [MetricSource],
    "divergence": [DivergenceSource],
    "hamiltonian": [HamiltonianSource],
    "transfer_matrix": [TransferMatrixSource],
    "state": [StateSource],
    "density_matrix": [DensityMatrixSource],
    "regression": [RegressionSource],
    "family": [PullbackSource],
}
