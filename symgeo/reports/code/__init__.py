"""Generated code. `routines` says what is computed, and each language has a writer of its own."""
