"""The solvers of `pack` and `cover`."""
