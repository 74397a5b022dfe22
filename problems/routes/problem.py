"""The two route problems."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from knightboard.problems.board import Board, require_board, twins
from knightboard.problems.routes.walk import trail_of
from knightboard.problems.rules import as_rules, open_square
from knightboard.problems.squares import Square, SquareLike
from knightboard.problems.terms.constraints import Constraint, Visit
from knightboard.problems.terms.linear import Term
from knightboard.problems.terms.problem import Constraints, Modelled, objective_of, shortened
from knightboard.problems.terms.tables import as_sum
from knightboard.problems.terms.trail import Trail
from knightboard.support.errors import InputError

End = Square | Literal["any"]

MAX_TRIP = 10**18  # solvers add up the legs in 64 bits, and take 2**61 to mean "no way"


class _Default(str):
    """A default that can be told from the same word, given."""


_MOVES = _Default("moves")


@dataclass(frozen=True, init=False, eq=False, repr=False)
class ShortestPath(Modelled):
    """The cheapest route, or the one of fewest moves. A route may revisit a square.

    An end that is left out is the square marked `S` or `E`, or else the first or the last open
    square in reading order.
    """

    kind: ClassVar[str] = "path"
    _form = "walk"
    _own_objectives = ("minimize cost", "minimize moves")

    board: Board
    start: Square
    end: Square
    barrier: str
    teleport: str
    piece: str
    minimize: Term | str | None = None
    maximize: Term | str | None = None
    constraints: tuple[Constraint, ...] = ()
    wrap: str = "none"

    def __init__(
        self,
        board: Board,
        start: SquareLike | None = None,
        end: SquareLike | None = None,
        *,
        barrier: str = "either",
        teleport: str = "forced",
        piece: str = "knight",
        minimize: Term | str | None = "cost",
        maximize: Term | str | None = None,
        constraints: Constraints = (),
        wrap: str = "none",
    ) -> None:
        self._set(
            **as_rules(require_board(board), barrier, teleport, piece, wrap)._asdict(),
            start=_end(board, start, "start"),
            end=_end(board, end, "end"),
        )
        if maximize is not None:
            raise InputError(
                "a path may return to a square, so it has no greatest value; minimize a term, "
                "or use LongestPath"
            )
        self._state(constraints, minimize, None)
        if isinstance(self.minimize, Term):
            _require_rising(self, self.minimize)
        _require_summable(self)

    def _trail(self, solution: Any) -> Trail:
        return trail_of(self, solution)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class LongestPath(Modelled):
    """The route of most moves, or of highest cost, that visits no square twice.

    Either end may be "any". One that is left out is chosen as for `ShortestPath`.
    """

    kind: ClassVar[str] = "longest"
    _form = "path"
    _own_objectives = ("maximize moves", "maximize cost")

    board: Board
    start: End
    end: End
    barrier: str
    teleport: str
    piece: str
    maximize: Term | str | None = None
    minimize: Term | str | None = None
    constraints: tuple[Constraint, ...] = ()
    wrap: str = "none"

    def __init__(
        self,
        board: Board,
        start: SquareLike | None = None,
        end: SquareLike | None = None,
        *,
        barrier: str = "either",
        teleport: str = "forced",
        piece: str = "knight",
        maximize: Term | str | None = _MOVES,
        minimize: Term | str | None = None,
        constraints: Constraints = (),
        wrap: str = "none",
    ) -> None:
        self._set(
            **as_rules(require_board(board), barrier, teleport, piece, wrap)._asdict(),
            start=_end_or_any(board, start, "start"),
            end=_end_or_any(board, end, "end"),
        )
        self._state(constraints, minimize, None if maximize is _MOVES else maximize)

    def _trail(self, solution: Any) -> Trail:
        return trail_of(self, solution)


RouteProblem = ShortestPath | LongestPath


def measure(problem: RouteProblem) -> str:
    """What the puzzle's own objective counts: "cost" or "moves". Under another, the default."""
    goal = problem.minimize if isinstance(problem, ShortestPath) else problem.maximize
    return goal if isinstance(goal, str) else problem._own_objectives[0].split()[1]


def _require_rising(problem: ShortestPath, term: Term) -> None:
    """Otherwise a route could go round for nothing, or gain by it, and none would be best."""
    board, total = problem.board, as_sum(problem, term)
    least = total.landing + total.standing + min(total.turns, 0)
    for here, twin in twins(board).items():
        least[here] += min(total.standing[twin], 0)
    if (is_flat := (least <= 0) & (board.costs > 0)).any():
        square = divmod(int(is_flat.argmax()), board.shape[1])
        raise InputError(
            f"the objective of a path must rise with every move, but a move to {square} can add "
            f"{least[square]} to {shortened(term)}; add a multiple of moves or cost"
        )


def _require_summable(problem: ShortestPath) -> None:
    """Each leg between two waypoints may take every square again."""
    waypoints = sum(len(x.squares) for x in problem.constraints if isinstance(x, Visit))
    objective = objective_of(problem)
    assert objective is not None
    if waypoints and (waypoints + 1) * objective.term._largest(problem.board) > MAX_TRIP:
        raise InputError(
            f"over {waypoints:,} waypoints, {shortened(objective.term)} could pass {MAX_TRIP:.0e}; "
            "scale it down"
        )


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
