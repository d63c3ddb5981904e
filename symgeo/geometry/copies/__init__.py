"""The geometry of N independent copies of a density, for symbolic N and in index notation."""
