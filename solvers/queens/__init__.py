"""The solvers of `queens` and `amazes`."""
