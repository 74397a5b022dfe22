"""The solvers of `space`."""

from knightboard.solvers.entry import Solver

SOLVERS: tuple[Solver, ...] = ()
