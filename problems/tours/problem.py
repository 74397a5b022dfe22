"""The tour problem."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from knightboard.problems.board import Board, open_count, require_board
from knightboard.problems.routes.walk import trail_of
from knightboard.problems.rules import as_rules, open_square
from knightboard.problems.squares import Square, SquareLike
from knightboard.problems.terms.constraints import Constraint
from knightboard.problems.terms.linear import Term
from knightboard.problems.terms.measures import Measure, Position
from knightboard.problems.terms.problem import Constraints, Modelled
from knightboard.problems.terms.trail import Trail
from knightboard.problems.terrain import END, PLAIN, START
from knightboard.problems.tours.clues import Clues, as_clues
from knightboard.support.errors import InputError
from knightboard.support.values import flag


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Tour(Modelled):
    """A route that visits every open square once; if `closed`, one more step leads back.

    `start` and `end` are its first and last square. One that is left out is the square marked
    `S` or `E`, and otherwise free; "any" frees it and clears the mark.

    `clues` fixes move numbers, counted from 1. It is a mapping from squares to numbers, a grid
    with 0 for unknown squares, or the `Path` of a clue file.

    >>> Tour(Board.empty(5), start="a1", clues={(2, 2): 25}).clues
    (((2, 2), 25),)
    """

    kind: ClassVar[str] = "tour"
    _form = "path"

    board: Board
    start: Square | None
    end: Square | None
    closed: bool
    clues: Clues  # (square, number) pairs, by number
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
        closed: bool = False,
        clues: Mapping[Any, int] | Iterable[Any] | os.PathLike[str] | None = (),
        barrier: str = "either",
        teleport: str = "forced",
        piece: str = "knight",
        minimize: Term | str | None = None,
        maximize: Term | str | None = None,
        constraints: Constraints = (),
        wrap: str = "none",
    ) -> None:
        if not open_count(require_board(board)):
            raise InputError("the board has no open square; a tour needs at least one")
        if _is_any(start):
            board, start = _unmarked(board, START, board.start), None
        if _is_any(end):
            board, end = _unmarked(board, END, board.end), None
        self._set(
            **as_rules(board, barrier, teleport, piece, wrap)._asdict(),
            start=board.start if start is None else open_square(board, start, "the start"),
            end=board.end if end is None else open_square(board, end, "the end"),
            closed=flag(closed, "closed"),
            clues=as_clues(clues, board),
        )
        self._state(constraints, minimize, maximize)

    def _require_measure(self, measure: Measure) -> None:
        if isinstance(measure, Position) and self.closed and self.start is None:
            raise InputError("a closed tour has no first square to count from; give it a start")
        super()._require_measure(measure)

    def _trail(self, solution: Any) -> Trail:
        return trail_of(self, solution, self.closed)


def refuse_unique(unique: bool) -> None:
    if unique:
        raise InputError("tours are not counted up to symmetry; leave out `unique`")


def _is_any(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() == "any"


def _unmarked(board: Board, letter: str, mark: Square | None) -> Board:
    """The board without this mark, which would fix the end again once the problem was stored."""
    if mark is None:
        return board
    stored = board.to_dict()
    return Board.from_dict(stored | {"rows": [x.replace(letter, PLAIN) for x in stored["rows"]]})
