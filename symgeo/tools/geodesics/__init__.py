"""α-geodesics, parallel transport and the Fisher-Rao distance."""

from symgeo.tools.geodesics.curves import geodesic
from symgeo.tools.geodesics.equations import geodesic_equations
from symgeo.tools.geodesics.fisher_rao import distance

__all__ = ["distance", "geodesic", "geodesic_equations"]
