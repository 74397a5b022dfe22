"""The solvers of `path`."""
