"""`local-search` for tours and longest routes: annealing over exchanges of moves."""

from knightboard.heuristics.exchange.rounds import solve

__all__ = ["solve"]
