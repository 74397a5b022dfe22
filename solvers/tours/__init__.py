"""The solvers of `tour`."""
