"""The solvers of `klondike`."""
