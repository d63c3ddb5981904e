"""Kernels whose integrals are special functions of the exponents, so that a logarithm is a derivative by one of them."""

from symgeo.integrals.kernels.transforms.hypergeometric import HypergeometricKernel
from symgeo.integrals.kernels.transforms.incomplete import IncompleteKernel
from symgeo.integrals.kernels.transforms.parabolic import ParabolicKernel
from symgeo.integrals.kernels.transforms.reciprocal import ReciprocalKernel

__all__ = ["HypergeometricKernel", "IncompleteKernel", "ParabolicKernel", "ReciprocalKernel"]
