"""Finding pictures of a board with pieces on it."""

import re
from collections import Counter
from collections.abc import Sequence

from knightboard.problems.reading.blocks import Block, finished, page
from knightboard.problems.reading.grids import Grid, Layout, find_grids
from knightboard.problems.reading.notations import PLAIN
from knightboard.problems.squares import Shape, Square
from knightboard.support.lines import Line
from knightboard.support.values import brief

Ground = Sequence[Sequence[str]]

EMPTY = ".-_0·"
_SHADES = "X*#+~=:O□■▢⬜⬛░▒▓█•"  # empty squares beside a piece's own letter
_HASHED_ROW = re.compile(
    r"^(?=.*#)(?!.*[^\W\d_qax]{2})(?=.*[^\s#]).*", re.MULTILINE | re.IGNORECASE
)
_TRUTH = {"TRUE": "1", "FALSE": "0", "": "."}


def symbol(cell: str) -> str:
    """A cell as one character in upper case, where it is one: `1.0` and `True` are `1`."""
    return (
        cell[0]
        if re.fullmatch(r"[01]\.0*(?:e\+0+)?", cell)
        else _TRUTH.get(cell.upper(), cell.upper())
    )


def picture_layout(shape: Shape) -> Layout:
    return Layout(shape, lambda cell: len(x := symbol(cell)) == 1 and x not in "23456789", True)


def picture_page(text: str, source: str, shape: Shape, most: int) -> tuple[list[Line], list[Grid]]:
    """The lines of a text, and its pictures. A `#` is a square if only that makes a picture."""
    lines = page(text, source, shape, most)
    if not (grids := _grids(lines, shape)) and "#" in text:
        shaded = _HASHED_ROW.sub(lambda x: x[0].replace("#", "■"), text)
        if grids := _grids(others := page(shaded, source, shape, most), shape):
            return others, grids
    return lines, grids


def _grids(lines: list[Line], shape: Shape) -> list[Grid]:
    """On a board of two rows or columns, 0s and 1s are a list of numbers."""
    return [
        grid
        for grid in find_grids(lines, picture_layout(shape))
        if min(shape) > 2 or not all(x[:1].isdigit() for row in grid.rows for x in row.cells)
    ]


def pictured(grids: list[Grid], pieces: str, ground: Ground, guess: bool = True) -> list[Block]:
    """The squares that hold one of the symbols in `pieces`, or if `guess`, the rarer symbol.

    `ground` has the letters that each square may show when it is empty, besides a dot.
    """
    blocks = [
        Block(x.line, x.last, _pieces(x.whole(), pieces, ground, guess), PLAIN) for x in grids
    ]
    return finished(blocks, set)


def _pieces(grid: Grid, pieces: str, ground: Ground, guess: bool) -> list[Square]:
    drawn = {
        (row, column): x
        for row, (_, cells) in enumerate(grid.rows)
        for column, x in enumerate(map(symbol, cells))
        if x not in EMPTY and not (ground and x in ground[row][column])
    }
    counts = Counter(drawn.values())
    marks = {x for x in counts if x in pieces}
    if guess and not marks and 0 < len(counts) <= 2:
        marks = {min(counts, key=counts.__getitem__)}
    for square, x in drawn.items():
        # A shade that is rare may be another piece, or one that was mistyped.
        if x not in marks and (x not in _SHADES or (x != "X" and counts[x] <= len(grid.rows))):
            cause = f"{brief(x)} on {square} is no piece, and not the map's letter"
            fix = f"write {pieces[0]} for a piece and . for an empty square"
            raise grid.rows[square[0]].line.refusal(f"{cause}; {fix}")
    return [square for square, x in drawn.items() if x in marks]
