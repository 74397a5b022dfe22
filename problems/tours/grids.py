"""Grids of move numbers as text: the printed form of a tour, and the form of a clue file."""

import io
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knightboard.problems.board import Board, letter_codes, open_count
from knightboard.problems.reading.blocks import page
from knightboard.problems.reading.grids import Grid, Layout, delimited, find_grids, misfit
from knightboard.problems.terrain import BARRIER, PLAIN, ROCK
from knightboard.support.errors import InputError
from knightboard.support.lines import EXPONENT, Line, is_blank, passed_over
from knightboard.support.notices import notify
from knightboard.support.values import brief

Numbers = NDArray[np.integer[Any]]  # the board's shape; 0 where there is no number

_HOLES = ("R", "B", "X")
_CELL = re.compile(rf"[+-]?[0-9]+(?:\.0*)?|{EXPONENT}|[RB]|X*|[._?*·■█-]+", re.IGNORECASE)
_CHUNK = 2**18  # squares written at a time


def numbered(board: Board, squares: Any) -> Numbers:
    """The grid of a route that repeats no square."""
    numbers = np.zeros(board.shape, np.int32)
    rows, columns = np.asarray(squares).T
    numbers[rows, columns] = np.arange(1, len(rows) + 1, dtype=np.int32)
    return numbers


def write_grid(board: Board, numbers: Numbers, width: int | None = None) -> str:
    """Numbers in aligned columns. A hole shows its letter, and a square with no number a dot."""
    return "".join(_pieces(board, numbers, width or len(str(numbers.max()))))


def _pieces(board: Board, numbers: Numbers, width: int) -> Iterator[str]:
    flat, letters, columns = numbers.ravel(), letter_codes(board).ravel(), board.shape[1]
    for at in range(0, len(flat), _CHUNK):
        rest, terrain = flat[at : at + _CHUNK], letters[at : at + _CHUNK]
        cells = np.full((len(rest), width + 1), ord(" "), np.uint8)
        cells[(-at - 1) % columns :: columns, width] = ord("\n")
        is_hole = (terrain == ord(ROCK)) | (terrain == ord(BARRIER))
        cells[:, width - 1] = np.where(is_hole, terrain, ord(PLAIN))
        for place in reversed(range(width)):
            cells[:, place] = np.where(rest > 0, rest % 10 + ord("0"), cells[:, place])
            rest = rest // 10
        yield cells.tobytes().decode()[: -1 if at + _CHUNK >= len(flat) else None]


def read_grid(text: str, board: Board, source: str) -> Numbers:
    """The one grid in a clue file. Its rows may be empty, as a spreadsheet saves them."""
    if (numbers := plain_grid(text, board)) is not None:
        return numbers
    lines = page(text, source, board.shape, 4)
    layout, (rows, columns) = number_layout(board), board.shape
    empty = [
        Line(source, number, ", ".join("." * columns))
        for number, raw in enumerate(text.split("\n"), 1)
        if raw and is_blank(raw) and len(delimited(raw)) == columns > 1
    ]
    grids = find_grids(lines, layout) or find_grids(sorted(lines + empty), layout)
    if len(grids) > 1:
        raise grids[1].line.refusal(f"one row too many: the board is {rows}x{columns}")
    if grids:
        if note := passed_over(text, [(grids[0].line.number, grids[0].last)]):
            notify(f"{source}: {note}")
        return grid_numbers(grids[0], board, 0)
    near = misfit(lines, layout)
    cause = near[1] if near else f"{source}: has 0 rows of numbers"
    raise InputError(f"{cause}; write 0 or . on each square with no number (# starts a comment)")


def plain_grid(text: str, board: Board) -> Numbers | None:
    """The numbers of a grid that is exactly as `write_grid` writes it, read in bulk; else None."""
    data = text.encode() if len(text) > 10_000 and text.isascii() else b""
    if b"1" not in data or data.translate(None, b"0123456789RB \n"):
        return None
    holes = data.count(b"R") + data.count(b"B")
    if holes:
        is_hole, letters = np.frombuffer(data, np.uint8) > ord("9"), np.frombuffer(data, np.uint8)
        if (letters[1:][is_hole[:-1]] > ord(" ")).any() or (letters[:-1][is_hole[1:]] > 32).any():
            return None
        data = data.translate(bytes.maketrans(b"RB", b"00"))
    try:
        numbers: Numbers = np.loadtxt(io.BytesIO(data), np.int32, ndmin=2)
    except (ValueError, OverflowError):
        return None
    return numbers if numbers.shape == board.shape else None


def number_layout(board: Board) -> Layout:
    return Layout(board.shape, lambda cell: cell.isdecimal() or _CELL.fullmatch(cell))


def number_grids(lines: list[Line], board: Board) -> list[Grid]:
    """The grids with a cell for each square, or else with nothing at all for the holes."""
    layout, (rows, columns) = number_layout(board), board.shape
    if (grids := find_grids(lines, layout)) or open_count(board) == rows * columns:
        return grids
    is_open = [np.flatnonzero(row).tolist() for row in board.costs]
    wide = [range(columns if row else 0) for row in is_open]  # a row of dashes passes for a frame
    return find_grids(lines, layout, is_open) or find_grids(lines, layout, wide)


def grid_numbers(grid: Grid, board: Board, unknown: int) -> Numbers:
    """`unknown` stands for a cell with no number."""
    numbers = np.zeros(board.shape, np.int64)
    for row, (line, cells) in enumerate(grid.whole().rows):
        for column, cell in enumerate(cells):
            if cell.upper() in _HOLES and board.is_open((row, column)):
                raise line.refusal(f"{brief(cell)} marks a hole, but {(row, column)} is open")
        numbers[row] = [
            line.integer(x) if x[-1:].isdigit() or x[:1].isdigit() else unknown for x in cells
        ]
    return numbers
