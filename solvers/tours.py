"""The solvers of `tour`."""

from knightboard.solvers.entry import Solver

SOLVERS: tuple[Solver, ...] = ()
