"""The solvers of `longest`."""
