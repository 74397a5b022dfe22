"""The exact solvers of `queens`. They first look for a contradiction that they can name."""

from typing import Any

from knightboard.problems.budget import Run
from knightboard.problems.lazy import load
from knightboard.problems.queens.problem import Queens
from knightboard.problems.results import Answer
from knightboard.solvers.queens_proofs import obstacle


def backtracking(problem: Queens, run: Run, **settings: Any) -> Answer:
    return _solve("search.queens.backtracking:solve", problem, run, settings)


def cpsat(problem: Queens, run: Run, **parameters: Any) -> Answer:
    return _solve("models.queens:solve", problem, run, parameters)


def _solve(solver: str, problem: Queens, run: Run, settings: dict[str, Any]) -> Answer:
    if reason := obstacle(problem):
        return Answer(status="infeasible", reason=reason)
    answer: Answer = load(solver)(problem, run, **settings)
    return answer
