"""The solvers of `queens` with weights, limits or a symmetry."""

from knightboard.problems.budget import Run
from knightboard.problems.queens.problem import Queens
from knightboard.problems.results import Answer
from knightboard.search.queens.weighted import backtracking as search
from knightboard.search.queens.weighted.incumbent import Incumbent


def backtracking(problem: Queens, run: Run) -> Answer:
    best = Incumbent(problem, run)
    with search.as_python(best.board):
        search.Search(best).go()
    return best.answer()


auto = backtracking
