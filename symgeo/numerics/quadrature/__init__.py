"""Integrals and sums to many digits. Each comes as a ball, whose radius bounds its error."""

from symgeo.numerics.quadrature.batches import compile_estimates, compile_integrals

__all__ = ["compile_estimates", "compile_integrals"]
