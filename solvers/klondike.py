"""The solvers of `klondike`."""

from knightboard.solvers.entry import Solver

SOLVERS: tuple[Solver, ...] = ()
