"""The solvers of `space`."""
