"""The metric at work: maximum likelihood, natural-gradient descent and networks. It needs NumPy, SciPy and pandas."""

from symgeo.tools.learning.experiments import run_experiment
from symgeo.tools.learning.fitting import fit
from symgeo.tools.learning.network import Network
from symgeo.tools.learning.training import descend

__all__ = ["Network", "descend", "fit", "run_experiment"]
