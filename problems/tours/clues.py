"""Clues: move numbers that a tour must have on given squares."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from knightboard.problems.board import Board, open_count
from knightboard.problems.rules import open_square
from knightboard.problems.squares import Square, as_pair
from knightboard.problems.tours.grids import read_grid
from knightboard.support.errors import InputError
from knightboard.support.files import read_text, source_name
from knightboard.support.values import as_integer, brief

Clues = tuple[tuple[Square, int], ...]

MAX_CLUES = 1_000_000

_FORMS = "a mapping from squares to numbers, a grid with 0 for unknown squares, or a Path"


def as_clues(value: object, board: Board) -> Clues:
    """Clues in any of their forms, as (square, number) pairs in the order of their numbers."""
    if isinstance(value, os.PathLike):
        source = source_name(value)
        grid = read_grid(read_text(value), board, source)
        try:
            return as_clues(grid, board)
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
    size = open_count(board)
    by_number: dict[int, Square] = {}
    by_square: dict[Square, int] = {}
    for place, given in _pairs(value, board):
        square, number = open_square(board, place, "a clue's square"), as_integer(given)
        if number is None or not 1 <= number <= size:
            raise InputError(
                f"the clue {brief(given)} at {square} is out of range: "
                f"this tour's numbers are the whole numbers from 1 to {size}"
            )
        if by_number.setdefault(number, square) != square:
            raise InputError(
                f"the clue {number} is used twice, at {by_number[number]} and {square}; remove one"
            )
        if by_square.setdefault(square, number) != number:
            raise InputError(
                f"{square} has two clues, {by_square[square]} and {number}; remove one"
            )
    return tuple((by_number[number], number) for number in sorted(by_number))


def _pairs(value: object, board: Board) -> Iterable[Any]:
    if value is None or isinstance(value, Mapping):
        return (value or {}).items()
    if isinstance(value, np.ndarray):
        return _from_grid(value, board)
    if not isinstance(value, Iterable) or isinstance(value, str | bytes):
        raise InputError(f"clues must be {_FORMS}, not {brief(value)}")
    items = list(value)
    return items if all(map(_is_pair, items)) else _from_grid(items, board)


def _is_pair(item: object) -> bool:
    if not isinstance(item, list | tuple) or len(item) != 2:
        return False
    return isinstance(item[0], str) or as_pair(item[0]) is not None


def _from_grid(rows: Any, board: Board) -> Iterable[Any]:
    try:
        grid = np.asarray(rows)
    except ValueError:
        grid = np.zeros(0)
    if grid.ndim != 2 or grid.dtype.kind not in "iuf":
        raise InputError(f"clues must be {_FORMS}, not {brief(rows)}")
    if grid.shape != board.shape:
        sizes = ["x".join(map(str, shape)) for shape in (grid.shape, board.shape)]
        raise InputError(f"the grid of clues is {sizes[0]}, but the board is {sizes[1]}")
    if np.count_nonzero(grid) > MAX_CLUES:
        raise InputError(f"a tour may have up to {MAX_CLUES:,} clues; to judge a tour, check it")
    return zip(np.argwhere(grid).tolist(), grid[grid != 0].tolist(), strict=True)
