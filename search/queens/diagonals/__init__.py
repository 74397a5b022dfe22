"""Searches along all four kinds of line, chiefly one that first decides which diagonals to use."""
