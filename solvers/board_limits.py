"""The largest boards that solvers take, where they list every move."""

from collections.abc import Callable

from knightboard.problems.pieces import breadth
from knightboard.problems.routes.problem import LongestPath
from knightboard.problems.rules import OnBoard
from knightboard.problems.terms.constraints import Visit
from knightboard.problems.tours.problem import Tour


def up_to_moves(squares: int) -> Callable[[OnBoard], str | None]:
    """The refusal rule for boards of more than `squares`, divided by the piece's leaps."""

    def refuses(problem: OnBoard) -> str | None:
        rows, columns = problem.board.shape
        limit = squares // breadth(problem.piece, problem.board.shape, problem.wrap)
        return f"takes boards of up to {limit:,} squares" if rows * columns > limit else None

    return refuses


too_many_moves = up_to_moves(2_250_000)
too_large_for_cpsat = up_to_moves(20_000)
# Beyond this, building the graph alone would outlast a short time limit.
too_large_to_search = up_to_moves(1_000_000)
MAX_WAYPOINTS = 3000  # for solvers that order them by a matrix of distances
_MOST_WEIGHTS = 5_000_000


def too_large_to_exchange(problem: Tour | LongestPath) -> str | None:
    """The local search weighs every square for each limit, clue and step of an order."""
    orders = [x.squares for x in problem.constraints if isinstance(x, Visit) and x.ordered]
    clues = problem.clues if isinstance(problem, Tour) else ()
    most = _MOST_WEIGHTS // problem.board.costs.size
    if why := up_to_moves(100_000)(problem):
        return why
    if len(problem.constraints) + len(clues) + sum(map(len, orders)) > most:
        return f"takes up to {most:,} constraints, clues and ordered squares on this board"
    return None
