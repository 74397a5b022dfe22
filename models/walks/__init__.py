"""The model of a route that may return to a square and repeat a move."""
