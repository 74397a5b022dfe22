"""The problem of n queens, or n amazes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from knightboard.problems.board import Board
from knightboard.problems.pieces import OTHER_NAMES
from knightboard.problems.queens.param import MAX_N, is_param, read_param
from knightboard.problems.queens.pictures import read_picture
from knightboard.problems.rules import Geometry, as_wrap
from knightboard.problems.squares import Square, SquareLike, as_square_set
from knightboard.problems.terms.constraints import Constraint
from knightboard.problems.terms.linear import Term
from knightboard.problems.terms.measures import Measure, On
from knightboard.problems.terms.problem import Constraints, Modelled, is_varied
from knightboard.problems.terms.regions import Letters
from knightboard.problems.terms.trail import Trail
from knightboard.support.errors import InputError
from knightboard.support.files import FilePath, read_text, source_name
from knightboard.support.values import choice, whole

MAX_VARIED_N = 6000  # with constraints or an objective, which have a weight for each square
LETTERS = {"queen": "Q", "amaze": "A"}


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Queens(Modelled):
    """Place `n` pieces on an n by n board so that none attacks another.

    The piece is the "queen" or the "amaze", which also attacks as a knight. Every square of
    `placed` must hold a piece, and no square of `blocked` may. A blocked square does not stop an
    attack. Under `wrap`, attacks go on over the edge. A solution lists each row's column, from 0.

    >>> Queens(8, placed=["d5"], blocked=[[0, 0]])
    Queens(n=8, piece='queen', placed=((3, 3),), blocked=((0, 0),))
    """

    kind: ClassVar[str] = "queens"
    _form = "placement"

    n: int
    piece: str
    placed: tuple[Square, ...]
    blocked: tuple[Square, ...]
    minimize: Term | str | None = None
    maximize: Term | str | None = None
    constraints: tuple[Constraint, ...] = ()
    wrap: str = "none"

    def __init__(
        self,
        n: int,
        *,
        piece: str = "queen",
        placed: Iterable[SquareLike] = (),
        blocked: Iterable[SquareLike] = (),
        minimize: Term | str | None = None,
        maximize: Term | str | None = None,
        constraints: Constraints = (),
        wrap: str = "none",
    ) -> None:
        n = whole(n, "n", 1, MAX_N)
        if isinstance(piece, str):
            piece = OTHER_NAMES.get(piece.strip().lower(), piece)
        self._set(
            n=n,
            wrap=as_wrap(wrap),
            piece=choice(piece, "piece", LETTERS),
            placed=as_square_set(placed, "placed", "the placed piece", (n, n)),
            blocked=as_square_set(blocked, "blocked", "the blocked square", (n, n)),
        )
        self._state(constraints, minimize, maximize)

    @classmethod
    def load(
        cls, path: FilePath, *, piece: str = "queen", diagonals: int | None = None
    ) -> "Queens":
        """The problem in a CSPLib `.param` file, or in a picture of the board.

        A picture with an `A` holds amazes. Of a file's excluded diagonals, only the first
        `diagonals` count; by default all do.
        """
        text, source = read_text(path), source_name(path)
        if text.lstrip().startswith("{"):
            raise InputError(f"{source}: a stored problem needs the key `kind` and a name in .json")
        if is_param(text):
            return cls(piece=piece, **read_param(text, source, diagonals))
        if diagonals is not None:
            raise InputError(f"{source}: lists no diagonals to choose from; leave that out")
        return cls(**dict[str, Any](piece=piece) | read_picture(text, source))

    @property
    def _ground(self) -> Board:
        if self.n > MAX_VARIED_N:
            raise InputError(f"constraints and objectives take n up to {MAX_VARIED_N:,}")
        return Board.empty(self.n)

    @property
    def _geometry(self) -> dict[Geometry, str]:
        return {} if self.wrap == "none" else {"wrap": "a board that wraps"}

    def _require_measure(self, measure: Measure) -> None:
        if isinstance(measure, On) and isinstance(measure.region, Letters):
            raise InputError("a board of queens has no terrain; give squares or an array")
        super()._require_measure(measure)

    def _trail(self, solution: Any) -> Trail:
        squares = np.stack([np.arange(self.n), np.asarray(solution, np.int64)], axis=1)
        return Trail(self._ground, squares, np.zeros((0, 2, 2), np.int64), is_placement=True)


def leaps(problem: Queens) -> bool:
    """True if the pieces also attack as knights."""
    return problem.piece == "amaze"


def is_plain(problem: Queens) -> bool:
    """True for the flat, empty board, with no constraint and no objective."""
    return not (problem.placed or problem.blocked or problem.wrap != "none" or is_varied(problem))


def pieces(problem: Queens, number: int) -> str:
    """A number of the problem's pieces in words, such as "8 queens"."""
    return f"{number:,} {problem.piece}{'s' * (number != 1)}"
