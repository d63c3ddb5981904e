"""Spin systems as exponential families."""
