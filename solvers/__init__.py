"""The catalogue of solvers, and the one way to run them."""
