"""The largest problems that the search under constraints takes."""

from typing import Any

from knightboard.graphs.circuits.limits import too_many_cases
from knightboard.problems.routes.problem import LongestPath
from knightboard.problems.terms.linear import Comparison
from knightboard.problems.terms.problem import is_varied
from knightboard.solvers.board_limits import too_many_intersections, up_to_moves

_MOST_WEIGHTS = 4_000_000  # the search has one for each square and comparison
_too_many_moves = up_to_moves(250_000)


def is_general(problem: Any) -> bool:
    """Whether a problem is beyond the kind's own code for the plain puzzle."""
    return is_varied(problem) or (
        isinstance(problem, LongestPath) and bool(too_many_cases(problem))
    )


def too_large_to_prune(problem: Any) -> str | None:
    """The refusal rule of the search under constraints. A problem that needs none passes."""
    if not is_general(problem):
        return None
    if why := _too_many_moves(problem):
        cause = "constraints" if is_varied(problem) else "so many teleports"
        return f"{why} when there are {cause}"
    if why := too_many_intersections(problem):
        return why
    most = _MOST_WEIGHTS // problem.board.costs.size
    has_more = sum(isinstance(x, Comparison) for x in problem.constraints) > most
    return f"takes up to {most:,} comparisons on a board of this size" if has_more else None
