"""The largest boards that solvers take, where they list every move."""

from collections.abc import Callable
from typing import Any

from knightboard.problems.pieces import breadth, lines, reach
from knightboard.problems.routes.problem import LongestPath
from knightboard.problems.rules import OnBoard
from knightboard.problems.terms.constraints import Visit
from knightboard.problems.terms.measures import Intersections
from knightboard.problems.terms.problem import measures_in, objective_of
from knightboard.problems.tours.problem import Tour


def up_to_moves(squares: int) -> Callable[[OnBoard], str | None]:
    """The refusal rule for boards of more than `squares`, divided by the piece's leaps."""

    def refuses(problem: OnBoard) -> str | None:
        rows, columns = problem.board.shape
        limit = squares // breadth(problem.piece, problem.board.shape, problem.wrap)
        return f"takes boards of up to {limit:,} squares" if rows * columns > limit else None

    return refuses


too_many_moves = up_to_moves(2_250_000)
# Beyond this, building the graph alone would outlast a short time limit.
too_large_to_search = up_to_moves(1_000_000)
MAX_WAYPOINTS = 3000  # for solvers that order them by a matrix of distances
_MOST_WEIGHTS = 5_000_000


def too_large_for_cpsat(problem: Any) -> str | None:
    return up_to_moves(20_000)(problem) or too_many_intersections(problem, 12)


def too_many_intersections(problem: Any, side: int = 32) -> str | None:
    """A rider's lines meet in far more ways than a leaper's, and solvers list them all."""
    is_rider = lines(problem.piece) and not reach(problem.piece)
    if not is_rider or max(problem.board.shape) <= side:
        return None
    stated = [*problem.constraints, *([x.term] if (x := objective_of(problem)) else [])]
    if any(Intersections() in measures_in(item) for item in stated):
        return f"takes a rider's intersections on boards of up to {side}x{side}"
    return None


def too_large_to_exchange(problem: Tour | LongestPath) -> str | None:
    """The local search weighs every square for each limit, clue and step of an order."""
    orders = [x.squares for x in problem.constraints if isinstance(x, Visit) and x.ordered]
    clues = problem.clues if isinstance(problem, Tour) else ()
    most = _MOST_WEIGHTS // problem.board.costs.size
    if why := up_to_moves(100_000)(problem) or too_many_intersections(problem):
        return why
    if len(problem.constraints) + len(clues) + sum(map(len, orders)) > most:
        return f"takes up to {most:,} constraints, clues and ordered squares on this board"
    return None
