"""The metric at work: maximum likelihood, natural-gradient descent and networks. It needs NumPy, SciPy and pandas."""

from symgeo.learning.experiments import run_experiment
from symgeo.learning.fitting import fit
from symgeo.learning.network import Network
from symgeo.learning.training import descend

__all__ = ["Network", "descend", "fit", "run_experiment"]
