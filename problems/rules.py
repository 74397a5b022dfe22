"""How a piece moves on a board: the settings that routes and tours share."""

from typing import Literal, NamedTuple, Protocol

from knightboard.problems.board import Board, has_letter, letter_at
from knightboard.problems.pieces import as_piece, lines
from knightboard.problems.squares import Shape, Square, as_square
from knightboard.problems.terrain import BARRIER, NAMES, TELEPORT
from knightboard.support.errors import InputError
from knightboard.support.values import choice

BARRIER_RULES = ("either", "long-first", "both")
TELEPORT_RULES = ("forced", "optional")
WRAPS = ("none", "columns", "rows", "both")  # "columns" joins the left and the right edge

# What a solver must declare: a piece of `LINES`, wrapping, and several teleport pairs.
Geometry = Literal["lines", "wrap", "pairs"]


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
    @property
    def wrap(self) -> str: ...


class Rules(NamedTuple):
    """A board and its rules, without a question asked of them."""

    board: Board
    barrier: str
    teleport: str
    piece: str
    wrap: str = "none"


def as_rules(board: Board, barrier: object, teleport: object, piece: object, wrap: object) -> Rules:
    return Rules(
        board,
        choice(barrier, "barrier rule", BARRIER_RULES),
        choice(teleport, "teleport rule", TELEPORT_RULES),
        as_piece(piece),
        as_wrap(wrap),
    )


def as_wrap(value: object) -> str:
    return choice(value, "wrap", WRAPS)


def periods(rules: OnBoard) -> Shape:
    """After how many rows, and columns, the board repeats; 0 where it does not wrap."""
    rows, columns = rules.board.shape
    return rows * (rules.wrap in ("rows", "both")), columns * (rules.wrap in ("columns", "both"))


def geometry_of(rules: OnBoard) -> dict[Geometry, str]:
    """What sets a problem apart from a leaper on a flat board with one pair of teleports."""
    found: dict[Geometry, str] = {}
    if lines(rules.piece):
        found["lines"] = f"the {rules.piece}"
    if rules.wrap != "none":
        found["wrap"] = "a board that wraps"
    if len(rules.board.pairs) > 1:
        found["pairs"] = "several pairs of teleports"
    return found


def changed_rules(rules: OnBoard) -> list[str]:
    """The rules that are not the default ones, as a description lists them."""
    defaults = {"barrier": "either", "teleport": "forced", "piece": "knight", "wrap": "none"}
    return [f"{k} {getattr(rules, k)}" for k, v in defaults.items() if getattr(rules, k) != v]


def board_traits(board: Board) -> set[str]:
    letters = {"teleports": TELEPORT, "barriers": BARRIER}
    return {name for name, letter in letters.items() if has_letter(board, letter)}


def open_square(board: Board, value: object, name: str) -> Square:
    """`value` as a square that a piece can stand on."""
    square = as_square(value, name, board.shape)
    if not board.is_open(square):
        terrain = NAMES[letter_at(board, square)]
        raise InputError(f"{name} {square} is {terrain}, where no piece can stand; choose another")
    return square
