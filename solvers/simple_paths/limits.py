"""The largest problems that the search under constraints takes."""

from typing import Any

from knightboard.problems.terms.linear import Comparison
from knightboard.problems.terms.problem import is_varied
from knightboard.solvers.board_limits import up_to_moves

_MOST_WEIGHTS = 4_000_000  # the search has one for each square and comparison
_too_many_moves = up_to_moves(250_000)


def too_large_to_prune(problem: Any) -> str | None:
    """The refusal rule of the search under constraints. A plain problem passes."""
    if not is_varied(problem):
        return None
    if why := _too_many_moves(problem):
        return f"{why} when there are constraints"
    most = _MOST_WEIGHTS // problem.board.costs.size
    has_more = sum(isinstance(x, Comparison) for x in problem.constraints) > most
    return f"takes up to {most:,} comparisons on a board of this size" if has_more else None
