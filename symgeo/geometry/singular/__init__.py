"""Where a scalar diverges inside its domain."""

from symgeo.geometry.singular.locus import SingularLocus, zero_sets

__all__ = ["SingularLocus", "zero_sets"]
