"""The board: a rectangle of terrain."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, NoReturn, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knightboard.problems.map_files.shapes import narrow_note
from knightboard.problems.map_files.sources import array_map, cost_grid, teleports_in, text_map
from knightboard.problems.squares import Shape, Square, SquareLike, as_pair, as_square
from knightboard.problems.teleports import Pair
from knightboard.problems.terrain import (
    BARRIER,
    END,
    PLAIN,
    ROCK,
    START,
    letter_costs,
    require_size,
)
from knightboard.support import display
from knightboard.support.errors import InputError
from knightboard.support.files import FilePath, read_text, source_name, tidy
from knightboard.support.notices import notify
from knightboard.support.stored import plain
from knightboard.support.values import brief, table

_Item = TypeVar("_Item", bound=np.generic)


def _frozen(array: NDArray[_Item]) -> NDArray[_Item]:
    array.flags.writeable = False
    return array.view()  # a view of a read-only array cannot be made writeable again


class Board:
    """An immutable map. Make one with `load`, `parse`, `empty` or `from_array`.

    >>> board = Board.parse("S.W\\nRLE", costs={"L": 4})
    >>> board.shape, board.cost((1, 1)), board.is_open((1, 0)), board.end
    ((2, 3), 4, False, (1, 2))
    """

    _letters: bytes  # one ASCII letter to a square, row by row
    _shape: Shape
    _prices: dict[str, int] | NDArray[np.int32]  # by letter, or by square
    _pairs: tuple[Pair, ...]  # empty unless there are several

    def __init__(self, *arguments: object, **settings: object) -> None:
        raise InputError(
            "make a board with Board.load, Board.parse, Board.empty or Board.from_array"
        )

    @classmethod
    def _make(
        cls,
        letters: bytes,
        shape: Shape,
        prices: dict[str, int] | NDArray[np.int32],
        pairs: tuple[Pair, ...] = (),
    ) -> "Board":
        board = object.__new__(cls)
        prices = prices if isinstance(prices, dict) else _frozen(prices.astype(np.int32, order="C"))
        vars(board).update(_letters=letters, _shape=shape, _prices=prices)
        vars(board).update(_pairs=pairs if len(pairs) > 1 else ())
        return board

    @classmethod
    def load(
        cls,
        path: FilePath,
        *,
        costs: Mapping[str, int] | None = None,
        teleports: Iterable[Any] | None = None,
        shape: Shape | str | None = None,
        open_squares: str | None = None,
    ) -> "Board":
        """Read a map file. `costs` changes the cost of letters, or adds letters.

        A map with more than two `T` needs `teleports`, a list of their pairs. `shape` is that of
        a map whose lines are not its rows. With `open_squares`, the file is a puzzle's picture, in
        which those characters mark the squares to visit, and all else is rock.
        """
        source = source_name(path) if isinstance(path, str | os.PathLike) else ""
        board = cls._make(*text_map(read_text(path), costs, source, teleports, shape, open_squares))
        if shape is None and (note := narrow_note(board.shape)):
            notify(f"{source}: {note}")
        return board

    @classmethod
    def parse(
        cls,
        text: str,
        *,
        costs: Mapping[str, int] | None = None,
        teleports: Iterable[Any] | None = None,
        shape: Shape | str | None = None,
        open_squares: str | None = None,
    ) -> "Board":
        """Read the text of a map, as `load` does."""
        if not isinstance(text, str):
            raise InputError(f"expected the text of a map, not {brief(text)}; join rows with \\n")
        if re.fullmatch(r"[\w./\\: -]*\w\.(txt|map|csv)", text):
            raise InputError(f"{brief(text)} is the name of a file; use Board.load to read it")
        return cls._make(*text_map(tidy(text), costs, "the map", teleports, shape, open_squares))

    @classmethod
    def empty(cls, rows: int, columns: int | None = None) -> "Board":
        """A board of plain squares; a square one if `columns` is left out."""
        shape = require_size(rows, rows if columns is None else columns)
        return cls._make(PLAIN.encode() * (shape[0] * shape[1]), shape, letter_costs(None))

    @classmethod
    def from_array(
        cls,
        costs: ArrayLike,
        *,
        barriers: ArrayLike | None = None,
        teleports: Iterable[Any] | None = None,
    ) -> "Board":
        """A board with a cost for each square. 0 is rock, and `barriers` is a mask.

        `teleports` is two squares, or a list of such pairs.
        """
        return cls._make(*array_map(costs, barriers, teleports))

    @property
    def shape(self) -> Shape:
        """(rows, columns)."""
        return self._shape

    @cached_property
    def costs(self) -> NDArray[np.int32]:
        """The cost of landing on each square, 0 where no piece can land. Read-only."""
        if not isinstance(self._prices, dict):
            return self._prices
        by_letter = np.zeros(128, np.int32)
        by_letter[[ord(letter) for letter in self._prices]] = list(self._prices.values())
        return _frozen(by_letter[letter_codes(self)])

    @cached_property
    def terrain(self) -> NDArray[np.str_]:
        """The letter of each square. Read-only."""
        return _frozen(letter_codes(self).astype(np.uint32)).view("U1")

    @cached_property
    def teleports(self) -> tuple[Square, ...]:
        """The `T` squares in reading order."""
        return tuple(teleports_in(self._letters, self.shape))

    @property
    def pairs(self) -> tuple[Pair, ...]:
        """The pairs of teleports, in reading order."""
        return self._pairs or tuple(zip(self.teleports[:1], self.teleports[1:], strict=True))

    @property
    def start(self) -> Square | None:
        """The square marked `S`, if any."""
        return self._marked(START)

    @property
    def end(self) -> Square | None:
        """The square marked `E`, if any."""
        return self._marked(END)

    def _marked(self, letter: str) -> Square | None:
        at = self._letters.find(ord(letter))
        return None if at < 0 else divmod(at, self.shape[1])

    def cost(self, square: SquareLike) -> int:
        """The cost of landing on a square of the board, 0 if no piece can land there."""
        return int(self.costs[as_square(square, "the square", self.shape)])

    def is_open(self, square: SquareLike) -> bool:
        """True if the square is on the board and a piece can land on it."""
        row, column = as_pair(square) or as_square(square, "the square", self.shape)
        inside = 0 <= row < self.shape[0] and 0 <= column < self.shape[1]
        return inside and letter_at(self, (row, column)) not in (ROCK, BARRIER)

    def to_dict(self) -> dict[str, Any]:
        """The stored form: `rows`, `costs` by letter or as a grid, and several `teleports`."""
        prices = self._prices
        costs = dict(prices) if isinstance(prices, dict) else prices.tolist()
        pairs = {"teleports": plain(self._pairs)} if self._pairs else {}
        return {"rows": str(self).split("\n"), "costs": costs} | pairs

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Board":
        """The board that `to_dict` stored."""
        data = table(data, "the board", ["rows"], ["costs", "teleports"])
        rows, costs = data["rows"], data.get("costs")
        if not isinstance(rows, list) or not all(isinstance(row, str) for row in rows):
            raise InputError('the board\'s rows must be a list of strings, as ["..W", "..."]')
        by_square = isinstance(costs, list)
        text, prices = "\n".join(rows), None if by_square else costs
        board = cls._make(*text_map(text, prices, "the board's rows", data.get("teleports")))
        if board.shape[0] != len(rows):
            raise InputError("the board's rows must all be rows: no titles, comments or blanks")
        if not by_square:
            return board
        grid = cost_grid(data["costs"])
        if grid.shape != board.shape or not np.array_equal(grid > 0, board.costs > 0):
            raise InputError("the board's grid of costs must match its rows, with 0 for R and B")
        return cls._make(board._letters, board.shape, grid, board._pairs)

    def __str__(self) -> str:
        text, width = self._letters.decode(), self.shape[1]
        return "\n".join(text[at : at + width] for at in range(0, len(text), width))

    def __repr__(self) -> str:
        return f"<Board {self.shape[0]}x{self.shape[1]}>"

    def _repr_html_(self) -> str | None:
        return display.html(self)

    @cached_property
    def _key(self) -> tuple[object, ...]:
        prices = self._prices
        costs = frozenset(prices.items()) if isinstance(prices, dict) else prices.tobytes()
        return self._shape, self._letters, costs, self._pairs

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __reduce__(self) -> tuple[Any, ...]:
        return Board._make, (self._letters, self._shape, self._prices, self._pairs)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a board cannot be changed; make a new one")


def twins(board: Board) -> dict[Square, Square]:
    """Each teleport's twin."""
    return {a: b for pair in board.pairs for a, b in (pair, pair[::-1])}


def letter_codes(board: Board) -> NDArray[np.uint8]:
    """The ASCII code of each square's letter, without a copy."""
    return np.frombuffer(board._letters, np.uint8).reshape(board.shape)


def letter_at(board: Board, square: Square) -> str:
    return chr(board._letters[square[0] * board.shape[1] + square[1]])


def has_letter(board: Board, letter: str) -> bool:
    return ord(letter) in board._letters


def known_letters(board: Board) -> list[str]:
    """The letters that may stand on this board, whether or not they do."""
    prices = board._prices if isinstance(board._prices, dict) else letter_costs(None)
    return list(dict.fromkeys([*prices, ROCK, BARRIER]))


def terrain_costs(board: Board) -> dict[str, int]:
    """The cost of each letter of terrain, if the board prices letters and not single squares."""
    prices = board._prices if isinstance(board._prices, dict) else {}
    return {x: cost for x, cost in prices.items() if x not in (PLAIN, START, END)}


def open_count(board: Board) -> int:
    """The number of squares that a piece can land on."""
    closed = (board._letters.count(ord(x)) for x in (ROCK, BARRIER) if has_letter(board, x))
    return len(board._letters) - sum(closed)


def require_board(board: object) -> Board:
    if not isinstance(board, Board):
        raise InputError(f"expected a Board, not {brief(board)}; use Board.load or Board.empty")
    return board
