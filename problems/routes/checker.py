"""The judge of routes."""

from typing import Any

import numpy as np

from knightboard.problems.board import Board, require_board
from knightboard.problems.routes.problem import RouteProblem, ShortestPath, measure
from knightboard.problems.routes.walk import Walk, as_squares, square_at, walk
from knightboard.problems.rules import as_rules
from knightboard.problems.squares import SquareLike, as_pair, as_square
from knightboard.problems.verdict import Verdict, invalid


def check_route(problem: RouteProblem, solution: Any) -> Verdict:
    squares = as_squares(solution)
    if isinstance(squares, str):
        return invalid(squares)
    route = walk(problem, squares, repeats=isinstance(problem, ShortestPath))
    first, last = square_at(squares, 0), square_at(squares, -1)
    if len(route.cells) and problem.start not in ("any", first):
        return invalid(f"the route starts on {first}, not on the start {problem.start}")
    if route.fault:
        return invalid(route.fault.reason)
    if problem.end not in ("any", last):
        return invalid(f"the route ends on {last}, not on the end {problem.end}")
    return Verdict(True, route.moves if measure(problem) == "moves" else cost(problem.board, route))


def stops_short(problem: RouteProblem, solution: Any) -> bool:
    """Whether a route is legal from its start, and only fails to reach its end."""
    squares = as_squares(solution)
    if isinstance(squares, str) or problem.start not in ("any", square_at(squares, 0)):
        return False
    is_legal = walk(problem, squares, repeats=isinstance(problem, ShortestPath)).fault is None
    return is_legal and problem.end not in ("any", square_at(squares, -1))


def cost(board: Board, route: Walk) -> int:
    """What a route pays: every square that a move lands on."""
    paid = board.costs.ravel()[route.cells]
    return int(paid[1:].sum(dtype=np.int64) - paid[route.crossings].sum(dtype=np.int64))


def is_valid_move(
    board: Board,
    source: SquareLike,
    target: SquareLike,
    *,
    barrier: str = "either",
    piece: str = "knight",
    wrap: str = "none",
) -> bool:
    """True if one move takes the piece from `source` to `target`.

    Crossing between the teleports is not a move.

    >>> board = Board.parse(".B.\\n...")
    >>> is_valid_move(board, (0, 0), (1, 2)), is_valid_move(board, (0, 0), (1, 2), barrier="both")
    (True, False)
    """
    rules = as_rules(require_board(board), barrier, "optional", piece, wrap)
    pair = [as_pair(x) or as_square(x, "a square", board.shape) for x in (source, target)]
    if not all(board.is_open(square) for square in pair):
        return False
    if tuple(sorted(pair)) in board.pairs:
        pair.insert(0, pair[1])  # after a crossing, the step back has to be a move
    return walk(rules, np.array(pair)).fault is None
