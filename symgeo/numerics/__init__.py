"""Numbers from formulas, on mpmath."""
