"""How a piece moves on a board: the settings that routes and tours share."""

from typing import NamedTuple, Protocol

from knightboard.problems.board import Board, letter_at
from knightboard.problems.pieces import as_piece
from knightboard.problems.squares import Square, as_square
from knightboard.problems.terrain import NAMES
from knightboard.support.errors import InputError
from knightboard.support.values import choice

BARRIER_RULES = ("either", "long-first", "both")
TELEPORT_RULES = ("forced", "optional")


class OnBoard(Protocol):
    """Anything with a board and rules for moving on it."""

    @property
    def board(self) -> Board: ...
    @property
    def barrier(self) -> str: ...
    @property
    def teleport(self) -> str: ...
    @property
    def piece(self) -> str: ...


class Rules(NamedTuple):
    """A board and its rules, without a question asked of them."""

    board: Board
    barrier: str
    teleport: str
    piece: str


def as_rules(board: Board, barrier: object, teleport: object, piece: object) -> Rules:
    return Rules(
        board,
        choice(barrier, "barrier rule", BARRIER_RULES),
        choice(teleport, "teleport rule", TELEPORT_RULES),
        as_piece(piece),
    )


def open_square(board: Board, value: object, name: str) -> Square:
    """`value` as a square that a piece can stand on."""
    square = as_square(value, name, board.shape)
    if not board.is_open(square):
        terrain = NAMES[letter_at(board, square)]
        raise InputError(f"{name} {square} is {terrain}, where no piece can stand; choose another")
    return square
