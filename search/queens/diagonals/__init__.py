"""A search that first decides which diagonals hold a piece, and then where."""
