"""The daily puzzle: its solver, its generator and its referee."""
