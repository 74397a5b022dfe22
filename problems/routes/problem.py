"""The two route problems."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from knightboard.problems.base import Problem
from knightboard.problems.board import Board, require_board
from knightboard.problems.rules import as_rules, open_square
from knightboard.problems.squares import Square, SquareLike
from knightboard.support.errors import InputError
from knightboard.support.values import choice

End = Square | Literal["any"]


@dataclass(frozen=True, init=False)
class ShortestPath(Problem):
    """The cheapest route, or the one of fewest moves. A route may revisit a square.

    An end that is left out is the square marked `S` or `E`, or else the first or the last open
    square in reading order.
    """

    kind: ClassVar[str] = "path"

    board: Board
    start: Square
    end: Square
    barrier: str
    teleport: str
    piece: str
    minimize: str

    def __init__(
        self,
        board: Board,
        start: SquareLike | None = None,
        end: SquareLike | None = None,
        *,
        barrier: str = "either",
        teleport: str = "forced",
        piece: str = "knight",
        minimize: str = "cost",
    ) -> None:
        self._set(
            **as_rules(require_board(board), barrier, teleport, piece)._asdict(),
            start=_end(board, start, "start"),
            end=_end(board, end, "end"),
            minimize=choice(minimize, "objective", ("cost", "moves")),
        )


@dataclass(frozen=True, init=False)
class LongestPath(Problem):
    """The route of most moves, or of highest cost, that visits no square twice.

    Either end may be "any". One that is left out is chosen as for `ShortestPath`.
    """

    kind: ClassVar[str] = "longest"

    board: Board
    start: End
    end: End
    barrier: str
    teleport: str
    piece: str
    maximize: str

    def __init__(
        self,
        board: Board,
        start: SquareLike | None = None,
        end: SquareLike | None = None,
        *,
        barrier: str = "either",
        teleport: str = "forced",
        piece: str = "knight",
        maximize: str = "moves",
    ) -> None:
        self._set(
            **as_rules(require_board(board), barrier, teleport, piece)._asdict(),
            start=_end_or_any(board, start, "start"),
            end=_end_or_any(board, end, "end"),
            maximize=choice(maximize, "objective", ("moves", "cost")),
        )


RouteProblem = ShortestPath | LongestPath


def measure(problem: RouteProblem) -> str:
    """What the objective counts: "cost" or "moves"."""
    return problem.minimize if isinstance(problem, ShortestPath) else problem.maximize


def unreachable(problem: RouteProblem) -> str:
    """The reason that solvers give when there is no route at all."""
    return f"no sequence of moves leads from {problem.start} to {problem.end}"


def _end(board: Board, given: object, name: str) -> Square:
    if given is not None:
        return open_square(board, given, f"the {name}")
    if marked := board.start if name == "start" else board.end:
        return marked
    is_open = board.costs.ravel() > 0
    if not is_open.any():
        raise InputError("the board has no open square; a route needs at least one")
    at = is_open.argmax() if name == "start" else is_open.size - 1 - is_open[::-1].argmax()
    return divmod(int(at), board.shape[1])


def _end_or_any(board: Board, given: object, name: str) -> End:
    if isinstance(given, str) and given.strip().lower() == "any":
        _end(board, None, name)  # refuses a board with nowhere to stand
        return "any"
    return _end(board, given, name)
