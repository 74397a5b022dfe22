"""Routes over a board: the cheapest and the longest."""
