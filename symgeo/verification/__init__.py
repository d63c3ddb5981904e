"""A second computation, in numbers, that uses neither the exact algebra nor the kernels."""

from symgeo.verification.comparison import verify
from symgeo.verification.results import Check, Verification

__all__ = ["Check", "Verification", "verify"]
