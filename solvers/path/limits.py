"""What the native solvers of `path` refuse."""

from collections.abc import Collection

from knightboard.problems.pieces import lines, reach
from knightboard.problems.routes.problem import ShortestPath
from knightboard.problems.squares import Square
from knightboard.problems.terms.constraints import Visit
from knightboard.problems.terms.problem import is_varied
from knightboard.solvers.board_limits import MAX_WAYPOINTS, too_many_moves, up_to_moves

_MOST_ON_TELEPORTS = 6
_too_many_vectors = up_to_moves(16_000_000)


def _rides(problem: ShortestPath) -> bool:
    return bool(lines(problem.piece)) and not reach(problem.piece)


def beyond_engine(problem: ShortestPath) -> str | None:
    """The search engine makes each of a rider's moves in Python."""
    return too_many_moves(problem) if _rides(problem) else None


def beyond_labels(problem: ShortestPath) -> str | None:
    """They keep a bit for each square and each vector that a move can have."""
    return _too_many_vectors(problem) if _rides(problem) or problem.wrap != "none" else None


def beyond_auto(problem: ShortestPath) -> str | None:
    why = beyond_labels(problem) if is_varied(problem) else None
    return why and f"{why} for this piece, where there are constraints or terms"


def beyond_ordering(problem: ShortestPath, waypoints: Collection[Square]) -> str | None:
    """Each waypoint on a teleport doubles the matrices of distances."""
    doubling = len(set(problem.board.teleports).intersection(waypoints))
    if doubling > _MOST_ON_TELEPORTS:
        return f"takes up to {_MOST_ON_TELEPORTS} waypoints on teleports"
    most = MAX_WAYPOINTS >> max(doubling - 1, 0) // 2
    return f"takes up to {most:,} waypoints" if len(waypoints) > most else None


def beyond_insertion(problem: ShortestPath) -> str | None:
    visits = [x for x in problem.constraints if isinstance(x, Visit)]
    if any(x.ordered and len(x.squares) > 1 for x in visits):
        return "takes waypoints in any order only"
    if not visits:
        return "orders waypoints, and this problem has none"
    waypoints = {square for x in visits for square in x.squares}
    return beyond_ordering(problem, waypoints) or beyond_labels(problem)
