"""The solvers of `queens`."""

from knightboard.solvers.entry import Solver

SOLVERS: tuple[Solver, ...] = ()
