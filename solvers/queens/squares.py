"""`Visit` and `Avoid` as placed pieces and blocked squares, which the other solvers know."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar

import numpy as np

from knightboard.problems.queens.problem import Queens
from knightboard.problems.terms.constraints import Avoid, NoRevisit, Visit
from knightboard.problems.terms.problem import bare, is_varied
from knightboard.solvers.takes import Takes

T = TypeVar("T")

SQUARES = Takes((Visit, Avoid, NoRevisit))
MAX_AVOIDED = 200_000  # a list of blocked squares takes half a second to make for so many


def too_many_avoided(problem: Queens) -> str | None:
    if is_varied(problem) and np.count_nonzero(_avoided(problem)) > MAX_AVOIDED:
        return f"takes up to {MAX_AVOIDED:,} avoided squares"
    return None


def with_squares(problem: Queens) -> Queens:
    """The same problem without constraints, if placed and blocked squares can say it."""
    if not is_varied(problem) or SQUARES.refuses(problem, False) or too_many_avoided(problem):
        return problem
    avoided = np.argwhere(_avoided(problem)).tolist()
    return replace(with_visits(problem), blocked=[*problem.blocked, *avoided])  # type: ignore[arg-type]


def with_visits(problem: Queens) -> Queens:
    """The bare puzzle, with a piece placed on each square that is to be visited."""
    visits = [x for each in problem.constraints if isinstance(each, Visit) for x in each.squares]
    return replace(bare(problem), placed=(*problem.placed, *visits))


def on_squares(function: Callable[..., T]) -> Callable[..., T]:
    """A solver's function, which gets its problem `with_squares`."""

    @wraps(function)
    def call(problem: Queens, *arguments: Any, **options: Any) -> T:
        return function(with_squares(problem), *arguments, **options)

    return call


def _avoided(problem: Queens) -> np.ndarray:
    board = problem._ground
    avoided = np.zeros(board.shape, bool)
    for constraint in problem.constraints:
        if isinstance(constraint, Avoid):
            avoided |= constraint.region.weights(board) != 0
    return avoided
