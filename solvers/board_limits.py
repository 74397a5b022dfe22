"""The largest boards that solvers take, where they list every move."""

from collections.abc import Callable

from knightboard.problems.pieces import leaps
from knightboard.problems.rules import OnBoard


def up_to_moves(squares: int) -> Callable[[OnBoard], str | None]:
    """The refusal rule for boards of more than `squares`, divided by the piece's leaps."""

    def refuses(problem: OnBoard) -> str | None:
        rows, columns = problem.board.shape
        limit = squares // len(leaps(problem.piece))
        return f"takes boards of up to {limit:,} squares" if rows * columns > limit else None

    return refuses


too_many_moves = up_to_moves(2_250_000)
too_large_for_cpsat = up_to_moves(20_000)
# Beyond this, building the graph alone would outlast a short time limit.
too_large_to_search = up_to_moves(1_000_000)
