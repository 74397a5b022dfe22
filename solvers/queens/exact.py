"""The solver `backtracking` of `queens`. It first looks for a contradiction that it can name."""

from knightboard.problems.budget import Run
from knightboard.problems.queens.problem import Queens
from knightboard.problems.results import Answer
from knightboard.search.queens import backtracking as search
from knightboard.solvers.queens.proofs import obstacle


def backtracking(problem: Queens, run: Run) -> Answer:
    if reason := obstacle(problem):
        return Answer(status="infeasible", reason=reason)
    return search.solve(problem, run)
