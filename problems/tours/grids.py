"""Grids of move numbers as text: the printed form of a tour, and the form of a clue file."""

import io
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knightboard.problems.board import Board, letter_codes
from knightboard.problems.terrain import BARRIER, PLAIN, ROCK
from knightboard.support.errors import InputError
from knightboard.support.lines import Line, content_lines, is_blank, without_title
from knightboard.support.values import brief

Numbers = NDArray[np.integer[Any]]  # the board's shape; 0 where there is no number

_UNKNOWN = ("", ".", "_", "-", "?")
_HOLES = ("R", "B", "X")
_RULE = re.compile(r"(?=.*(?:--|==))[\s+|:=-]*+")  # a line of a frame
_FRAME = str.maketrans("[]|", "   ")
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
    """The numbers in `text`, which has a row of cells for each row of the board."""
    if (numbers := plain_grid(text, board)) is not None:
        return numbers
    rows, columns = board.shape
    lines = grid_lines(text, board, source)
    if lines and len(lines) < rows:
        lines = _with_empty_rows(lines, text, board)
    numbers = np.zeros(board.shape, np.int64)
    for row, line in enumerate(lines[:rows]):
        numbers[row] = [
            _number(line, x, board, row, at) for at, x in enumerate(_cells(line, board))
        ]
    if len(lines) > rows:
        raise lines[rows].error(f"one row too many: the board is {rows}x{columns}")
    if len(lines) < rows:
        raise InputError(
            f"{source}: has {len(lines)} rows of numbers, but the board is {rows}x{columns}; "
            "write 0 or . on every square that has no number (# starts a comment)"
        )
    return numbers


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


def grid_lines(text: str, board: Board, source: str) -> list[Line]:
    """The lines that hold cells, without titles, comments, brackets or a drawn frame."""
    squares = board.shape[0] * board.shape[1]
    found = content_lines(text, source, rows=4 * squares, size=100 * squares)
    lines = (x._replace(text=x.text.translate(_FRAME)) for x in found)
    return without_title([x for x in lines if not is_blank(x.text) and not _RULE.fullmatch(x.text)])


def _with_empty_rows(lines: list[Line], text: str, board: Board) -> list[Line]:
    """Put back the rows of empty cells that a spreadsheet saves, if they complete the grid."""
    source = lines[0].source
    empty = [
        Line(source, number, raw)
        for number, raw in enumerate(text.split("\n"), 1)
        if raw and is_blank(raw) and len(_delimited(raw)) == board.shape[1] > 1
    ]
    return sorted(lines + empty) if len(lines) + len(empty) == board.shape[0] else lines


def _delimited(text: str) -> list[str]:
    return [cell.strip(" \"'") for cell in re.split(r"[,;\t]", text)]


def _cells(line: Line, board: Board) -> list[str]:
    cells = line.cells()
    for reading in (cells, _delimited(line.text)):  # the second keeps empty cells at the ends
        if len(reading) == board.shape[1]:
            return reading
    raise line.error(
        f"has {len(cells)} cells, but the board is {board.shape[0]}x{board.shape[1]}; "
        "separate the cells, and write 0 or . where there is no number (# starts a comment)"
    )


def _number(line: Line, cell: str, board: Board, row: int, column: int) -> int:
    if cell in _UNKNOWN:
        return 0
    if cell.upper() not in _HOLES:
        return line.integer(cell)
    if board.is_open((row, column)):
        raise line.error(f"{brief(cell)} marks a hole, but ({row}, {column}) is open on this board")
    return 0
