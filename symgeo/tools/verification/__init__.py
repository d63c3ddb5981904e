"""A second computation, in numbers, that uses neither the exact algebra nor the kernels."""

from symgeo.tools.verification.comparison import verify
from symgeo.tools.verification.results import Check, Verification

__all__ = ["Check", "Verification", "verify"]
