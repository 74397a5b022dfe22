"""The exact solvers of `queens`. They first look for a contradiction that they can name."""

from collections.abc import Callable
from typing import Any

from knightboard.problems.budget import Run
from knightboard.problems.queens.problem import Queens
from knightboard.problems.results import Answer
from knightboard.search.queens import backtracking as search
from knightboard.solvers.queens.proofs import obstacle
from knightboard.support.clock import off_clock


def backtracking(problem: Queens, run: Run, **settings: Any) -> Answer:
    return _solve(search.solve, problem, run, settings)


def cpsat(problem: Queens, run: Run, **parameters: Any) -> Answer:
    with off_clock():
        from knightboard.models import queens as model
    return _solve(model.solve, problem, run, parameters)


def _solve(
    solver: Callable[..., Answer], problem: Queens, run: Run, settings: dict[str, Any]
) -> Answer:
    if reason := obstacle(problem):
        return Answer(status="infeasible", reason=reason)
    return solver(problem, run, **settings)
