"""The problems of the most pieces that fit on a board, and of the fewest that cover it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from knightboard.problems.board import Board, open_count, require_board
from knightboard.problems.rules import Geometry, Rules, as_rules, geometry_of, open_square
from knightboard.problems.squares import Square, SquareLike, as_square_set
from knightboard.problems.terms.constraints import Constraint
from knightboard.problems.terms.linear import Term
from knightboard.problems.terms.measures import Pieces
from knightboard.problems.terms.problem import Constraints, Modelled
from knightboard.problems.terms.trail import Trail
from knightboard.support.errors import InputError
from knightboard.support.values import flag

MAX_SQUARES = 2048 * 2048


class Placement(Modelled):
    """What a packing and a covering share. A solution is a sorted list of squares."""

    _form = "placement"
    _own_measures = (Pieces,)

    board: Board
    piece: str
    placed: tuple[Square, ...]
    blocked: tuple[Square, ...]  # open squares only
    barrier: str

    def _lay_out(
        self, board: Board, piece: str, placed: Any, blocked: Any, barrier: str, wrap: str
    ) -> None:
        rows, columns = require_board(board).shape
        if rows * columns > MAX_SQUARES:
            raise InputError(
                f"{self.kind} takes boards of up to {MAX_SQUARES:,} squares, not "
                f"{rows}x{columns}; use a smaller one"
            )
        if not open_count(board):
            raise InputError("the board has no open square; pieces need at least one")
        rules = as_rules(board, barrier, "optional", piece, wrap)
        placed = as_square_set(placed, "placed", "the placed piece", board.shape)
        blocked = as_square_set(blocked, "blocked", "the blocked square", board.shape)
        self._set(
            board=board,
            piece=rules.piece,
            placed=tuple(open_square(board, x, "the placed piece") for x in placed),
            blocked=tuple(filter(board.is_open, blocked)),
            barrier=rules.barrier,
            wrap=rules.wrap,
        )

    @property
    def _geometry(self) -> dict[Geometry, str]:
        return {need: x for need, x in geometry_of(rules_of(self)).items() if need != "pairs"}

    def _trail(self, solution: Any) -> Trail:
        squares = np.asarray(solution, np.int64).reshape(-1, 2)
        return Trail(self.board, squares, np.zeros((0, 2, 2), np.int64), is_placement=True)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Packing(Placement):
    """The most pieces on open squares, of which none attacks another.

    A piece attacks where it could move. Pieces do not block each other, and a teleport is a plain
    square. Every square of `placed` must hold a piece, and no square of `blocked` may.

    >>> Packing(Board.empty(8), "rook", placed=["a1"]).placed
    ((7, 0),)
    """

    kind: ClassVar[str] = "pack"
    _own_objectives = ("maximize pieces",)

    board: Board
    piece: str
    placed: tuple[Square, ...]
    blocked: tuple[Square, ...]
    barrier: str
    minimize: Term | str | None = None
    maximize: Term | str | None = None
    constraints: tuple[Constraint, ...] = ()
    wrap: str = "none"

    def __init__(
        self,
        board: Board,
        piece: str = "knight",
        *,
        placed: Iterable[SquareLike] = (),
        blocked: Iterable[SquareLike] = (),
        barrier: str = "either",
        minimize: Term | str | None = None,
        maximize: Term | str | None = None,
        constraints: Constraints = (),
        wrap: str = "none",
    ) -> None:
        self._lay_out(board, piece, placed, blocked, barrier, wrap)
        self._state(constraints, minimize, maximize)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Covering(Placement):
    """The fewest pieces such that every open square holds one or is attacked.

    If `independent`, no piece may attack another. Every square of `placed` must hold a piece. No
    square of `blocked` may, but it must still be covered.

    >>> Covering(Board.empty(8), independent=True).piece
    'queen'
    """

    kind: ClassVar[str] = "cover"
    _own_objectives = ("minimize pieces",)

    board: Board
    piece: str
    independent: bool
    placed: tuple[Square, ...]
    blocked: tuple[Square, ...]
    barrier: str
    minimize: Term | str | None = None
    maximize: Term | str | None = None
    constraints: tuple[Constraint, ...] = ()
    wrap: str = "none"

    def __init__(
        self,
        board: Board,
        piece: str = "queen",
        *,
        independent: bool = False,
        placed: Iterable[SquareLike] = (),
        blocked: Iterable[SquareLike] = (),
        barrier: str = "either",
        minimize: Term | str | None = None,
        maximize: Term | str | None = None,
        constraints: Constraints = (),
        wrap: str = "none",
    ) -> None:
        self._lay_out(board, piece, placed, blocked, barrier, wrap)
        self._set(independent=flag(independent, "independent"))
        self._state(constraints, minimize, maximize)


def rules_of(problem: Placement) -> Rules:
    """The rules by which the pieces attack, for code that knows moves. Nothing ever crosses."""
    return Rules(problem.board, problem.barrier, "optional", problem.piece, problem.wrap)


def is_independent(problem: Placement) -> bool:
    """True if no piece may attack another, in either direction."""
    return not isinstance(problem, Covering) or problem.independent


def plural(problem: Placement) -> str:
    """What the pieces are called, as "knights"."""
    return f"{problem.piece}s" if problem.piece.isalpha() else "pieces"


def singular(problem: Placement) -> str:
    return plural(problem)[:-1]
