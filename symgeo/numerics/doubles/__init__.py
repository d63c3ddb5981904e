"""Formulas as NumPy code, and quadrature in double precision."""
