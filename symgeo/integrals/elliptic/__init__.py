"""Definite integrals in a potential, differentiated under the sign and reduced to complete elliptic integrals.

`substitution` makes the integrand algebraic, `arcs` reduces it to a few basic integrals, `elementary` and `legendre`
know those in closed form, and `check` compares the outcome with quadrature. What does not reduce keeps a name.
"""

from symgeo.integrals.elliptic.integrals import with_integrals

__all__ = ["with_integrals"]
