"""Regions: the part of a board that a term looks at, with a weight on each of its squares."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knightboard.problems.board import Board, known_letters, letter_codes
from knightboard.problems.squares import Shape, Square, as_pair, as_square, parse_square
from knightboard.support.errors import InputError
from knightboard.support.values import brief

MAX_SUM = 10**15  # CP-SAT reports bounds as floats, which hold whole numbers up to 9 * 10**15

Weights = NDArray[np.int64]  # of the board's shape


@dataclass(frozen=True)
class Squares:
    squares: tuple[Any, ...]  # chess notation stays text until the board is known
    is_single: bool = field(default=False, compare=False)
    is_nested_list: bool = field(default=False, compare=False)

    def _on_board(self, board: Board) -> Squares:
        if self.is_nested_list and board.shape == (len(self.squares), 2):
            raise InputError(
                "on a board of two columns these rows could be squares or weights; "
                "write squares as tuples, or weights as array([[...], ...])"
            )
        squares = tuple(as_square(x, "the square", board.shape) for x in self.squares)
        return Squares(squares, self.is_single)

    def weights(self, board: Board) -> Weights:
        weights = np.zeros(board.shape, np.int64)
        weights[tuple(np.array(self.squares, np.int64).reshape(-1, 2).T)] = 1
        return weights

    def _text(self, whole: bool) -> str:
        return repr(self.squares[0] if self.is_single else list(self.squares))


@dataclass(frozen=True)
class Letters:
    letters: str

    def _on_board(self, board: Board) -> Letters:
        known = known_letters(board)
        for letter in self.letters:
            if letter not in known:
                raise InputError(
                    f"{brief(letter)} is no terrain letter; this board knows {' '.join(known)}"
                )
        return self

    def weights(self, board: Board) -> Weights:
        return np.isin(letter_codes(board), list(self.letters.encode())).astype(np.int64)

    def _text(self, whole: bool) -> str:
        return repr(self.letters)


@dataclass(frozen=True)
class Grid:
    """An array of Booleans or of integers, held as bytes so that it cannot change."""

    data: bytes = field(repr=False)
    shape: Shape
    is_mask: bool

    @property
    def array(self) -> NDArray[Any]:
        return np.frombuffer(self.data, "?" if self.is_mask else "<i8").reshape(self.shape)

    def _on_board(self, board: Board) -> Grid:
        if self.shape != board.shape:
            advice = "resize it"
            if np.subtract(self.shape, board.shape).tolist() in ([1, 0], [0, 1], [1, 1]):
                advice = "leave out any header, labels or totals, or resize it"
            elif self.shape[1] == 2:
                advice = "squares go in a list, not in a file or an array (use .tolist())"
            raise InputError(
                "the array is {}x{}, but the board is {}x{}; ".format(*self.shape, *board.shape)
                + advice
            )
        return self

    def weights(self, board: Board) -> Weights:
        return self.array.astype(np.int64)

    def _text(self, whole: bool) -> str:
        if whole:
            return f"array({self.array.tolist()})"
        return "<{}x{} {}>".format(*self.shape, "mask" if self.is_mask else "weights")


Region = Squares | Letters | Grid


def as_region(value: Any) -> Region:
    """A square, a list of squares, terrain letters, or an array. Rows of two are squares."""
    if isinstance(value, Region):
        return value
    if is_square(value) and not (isinstance(value, str) and value.isupper()):
        return Squares((loose_square(value),), is_single=True)
    if isinstance(value, str):
        if not value.strip():
            raise InputError("the region is empty text; name terrain letters, such as 'W'")
        return Letters(value.strip().upper())
    if hasattr(value, "__array__"):
        return _grid(value)
    if not isinstance(value, Iterable) or isinstance(value, bytes | Mapping):
        raise InputError(
            f"a region is a square, a list of squares, letters or an array, not {brief(value)}"
        )
    items = list(value)
    if items and isinstance(items[0], list | tuple | np.ndarray) and not is_square(items[0]):
        return _grid(items)
    squares = [loose_square(x) for x in items]
    is_nested = bool(items) and all(isinstance(x, list) for x in items)
    squares = sorted(squares, key=repr) if isinstance(value, set | frozenset) else squares
    return Squares(tuple(squares), is_nested_list=is_nested)


def is_square(value: object) -> bool:
    if isinstance(value, str):
        return parse_square(value, 0) is not None
    return isinstance(value, list | tuple | np.ndarray) and as_pair(value) is not None


def loose_square(value: object) -> Square | str:
    """A square whose board is not known yet."""
    if not is_square(value):
        raise InputError(f"expected a square such as (3, 5) or 'f5', not {brief(value)}")
    return as_pair(value) or str(value)


def _grid(value: Any) -> Grid:
    if np.any(getattr(value, "mask", False) if isinstance(value, np.ndarray) else False):
        raise InputError("the array has masked cells; fill them first, as with .filled(0)")
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):
        array = np.zeros(0)
    if array.dtype.kind == "O" and all(type(x) is int for x in array.flat):
        array = array.clip(-2 * MAX_SUM, 2 * MAX_SUM).astype(np.int64)
    if array.ndim != 2 or not array.size or array.dtype.kind not in "biuf":
        raise InputError("an array must be a rectangle of whole numbers, or of True and False")
    shape = (array.shape[0], array.shape[1])
    if array.dtype.kind == "b":
        return Grid(array.tobytes(), shape, True)
    floats = array.astype(float)
    for wrong, advice in (
        (floats != np.floor(floats), "weights are whole numbers, so scale and round them"),
        (np.abs(floats) > MAX_SUM, f"a sum could pass {MAX_SUM:.0e}, so use smaller weights"),
    ):
        if wrong.any():
            at = divmod(int(wrong.argmax()), shape[1])
            raise InputError(f"the weight at {at} is {floats[at]:g}; {advice}")
    return Grid(array.astype("<i8").tobytes(), shape, False)
