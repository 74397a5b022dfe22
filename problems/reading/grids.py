"""Finding grids of the board's shape. Frames, labels, brackets and separators are only spelling."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from knightboard.problems.squares import Shape
from knightboard.support.errors import InputError
from knightboard.support.lines import Line

Cells = list[str]
Mask = Sequence[Sequence[int]]  # for each row, the columns that have a cell

BRACKETED = (
    r"[(\[{]\s*+-?\d[\d.]*+(?: *+[,;\t] *+| ++)-?\d[\d.]*+\s*+[)\]}]"  # a square, and so no row
)

_GAPS = str.maketrans("[]{}()|:", " " * 8)
_LABEL = re.compile(r"\s*[^\W\d_]{2}[\w' ]{0,60}(?:[:=(]\s*(?:[\w.]{2,20}\()?|(?=\[))")
_SQUARES = re.compile(rf"{BRACKETED}|\d,\d++ ++\d++,\d|[>→]")
_NEXT_ROW = re.compile(r"(?<=[\])}])\s*+,?\s*+(?=[\[({])")
_ONE_CELL = re.compile(r"\W*+\w++\W*+")
_WORD = re.compile(r"(?![SEWLTRBQANKX]+$|.*(.)\1\1)[^\W\d_]{3,}+")  # and no row of terrain
_FLOATS = re.compile(r"(?:\W*+\d++\.\d++){2}\W*+")  # a square, whose points are no cells
_BOXED = re.compile(r"\[(.)\]")
_FEN = re.compile(r"(?<!\S)(?:(?:[A-Za-z]|[1-9]\d?+)++/)++(?:[A-Za-z]|[1-9]\d?+)++(?![^\s,;])")


class Layout(NamedTuple):
    shape: Shape
    is_cell: Callable[[str], object]
    is_packed: bool = False  # whether a cell is one character, and so needs no separator


class Row(NamedTuple):
    line: Line
    cells: Cells


class Grid(NamedTuple):
    line: Line  # its first, which may hold the labels of the columns
    last: int
    rows: list[Row]  # each as wide as the board
    is_exact: bool  # it stands alone, with no labels
    extra: Line | None  # a row that is too many

    def whole(self) -> "Grid":
        if self.extra:
            size = f"{len(self.rows)}x{len(self.rows[0].cells)}"
            raise self.extra.refusal(f"one row too many: the board is {size}")
        return self


def find_grids(lines: list[Line], layout: Layout, mask: Mask | None = None) -> list[Grid]:
    """Each run of rows as high and as wide as the board, or with cells just as in `mask`."""
    height, width = layout.shape
    counts = [len(x) for x in mask if len(x)] if mask else [width] * height
    least = min(counts) - 1
    if not any(len(line.text) >= least or "/" in line.text for line in lines):
        return []  # at once, on a large board whose answer has an item to a line
    rows = [row for line in lines for row in _rows(line, layout)]
    grids: list[Grid] = []
    for left, right in ((0, 0), (1, 0), (0, 1), (1, 1)):
        # With a character for the width of each row, a grid is a match of a pattern.
        inner = [row.cells[left : len(row.cells) - right] for row in rows]
        widths = "".join(_code(len(x) * _are_cells(x, layout)) for x in inner)
        one = "".join(map(_code, counts)) if mask else f"{_code(width)}{{{height}}}"
        for run in re.finditer(f"(?:{one})++" + f"{_code(width)}*+" * (not mask), widths):
            first, end = run.span()
            first += (end - first) % len(counts) > 0 and _are_labels(inner[first])
            end -= (end - first) % len(counts) > 0 and _are_labels(inner[end - 1])
            spare = (end - first) % len(counts)
            for top in range(first, end - spare, len(counts)):
                span = range(top, top + len(counts))
                sides = [0] * left + [-1] * right
                if all(_are_labels([rows[at].cells[side] for at in span]) for side in sides):
                    body = _filled([Row(rows[at].line, inner[at]) for at in span], width, mask)
                    above = top - (top > 0 and _is_heading(rows[top - 1], width))
                    below = span[-1] + any(_is_heading(x, width) for x in rows[span.stop :][:1])
                    is_bare = not any(rows[top].cells[side] for side in sides)
                    is_exact = is_bare and len(run[0]) == len(counts)
                    extra = rows[end - spare].line if spare else None
                    last = rows[below].line.number
                    grids.append(Grid(rows[above].line, last, body, is_exact, extra))
    return sorted(grids, key=lambda grid: grid.line.number)


def misfit(lines: list[Line], layout: Layout) -> tuple[list[Row], InputError] | None:
    """The longest run of lines that are mostly cells, and what keeps it from being a grid."""
    height, width = layout.shape

    def is_near(row: Row) -> bool:
        return 2 * sum(bool(layout.is_cell(x)) for x in row.cells) > len(row.cells)

    found = (row for line in lines for row in _rows(line, layout))
    rows = max((list(run) for near, run in groupby(found, is_near) if near), key=len, default=None)
    if not rows:
        return None
    board = f"but the board is {height}x{width}"
    widths = [len(row.cells) for row in rows]
    usual = max((width, width + 1, width + 2), key=widths.count)
    for line, cells in rows:
        if len(cells) != usual and not _is_heading(Row(line, cells), width):
            return rows, line.refusal(f"this row has {len(cells)} cells, {board}")
        if odd := [x for x in cells[usual > width :] if not layout.is_cell(x)]:
            return rows, line.refusal(f"{odd[0][:20]!r} cannot stand on a square")
    return rows, rows[0].line.refusal(f"this grid has {len(rows)} rows of {usual} cells, {board}")


def delimited(text: str) -> Cells:
    """The cells of a spreadsheet's row, with the empty ones at its ends."""
    return [cell.strip(" \"'") for cell in re.split(r"[,;\t]", text)]


def _code(count: int) -> str:
    return chr(0x100 + min(count, 0x100000))


def _are_cells(cells: Cells, layout: Layout) -> bool:
    return len(cells) <= layout.shape[1] and all(map(layout.is_cell, cells))


def _are_labels(cells: Cells) -> bool:
    """Numbers from 0 or 1, or letters from a, in either direction; or nothing but padding."""
    found, size = [x[:1].lower() + x[1:].rstrip(".") for x in cells], len(cells)
    orders = ([str(at + first) for at in range(size)] for first in (0, 1))
    letters = [chr(ord("a") + at) for at in range(min(size, 26))]
    numbers = [x.lstrip("0") or "0" for x in found]
    return (
        not any(found)
        or letters in (found, found[::-1])
        or any(order in (numbers, numbers[::-1]) for order in orders)
    )


def _is_heading(row: Row, width: int) -> bool:
    cells = [cell for cell in row.cells if cell][-width:]
    return len(cells) == width > 1 and len(row.cells) <= width + 2 and _are_labels(cells)


def _filled(rows: list[Row], width: int, mask: Mask | None) -> list[Row]:
    if not mask:
        return rows
    rest = iter(rows)
    full = []
    for columns in mask:
        line, cells = next(rest) if len(columns) else Row(rows[0].line, [])
        by_column = dict(zip(columns, cells, strict=True))
        full.append(Row(line, [by_column.get(at, "") for at in range(width)]))
    return full


def _rows(line: Line, layout: Layout) -> Iterator[Row]:
    """A line is one row, or several: nested lists, a list of strings, or FEN."""
    (height, width), text = layout.shape, line.text
    if (label := _LABEL.match(text)) and (width > 2 or "[" in text):
        text = text[label.end() :]
    if width != 2 and _SQUARES.search(text):
        yield Row(line, [])
        return
    if layout.is_packed and width > 1:
        text = _BOXED.sub(lambda x: f" {x[1].strip() or '.'} ", text) if "[" in text else text
        if "/" in text and (fen := _FEN.search(text)) and re.search("[A-Za-z]", fen[0]):
            text = re.sub(r"\d+", lambda x: "." * int(x[0]), fen[0]).replace("/", " ")
    parts = _NEXT_ROW.split(text)
    for part in [text] if width > 1 and _ONE_CELL.fullmatch(parts[-1]) else parts:
        cells = _cells(line._replace(text=part), width)
        if layout.is_packed and len(filled := [x for x in cells if x]) == width:
            cells = filled  # a doubled separator
        if not layout.is_packed or (
            len(cells) >= width and all(map(layout.is_cell, cells[1:-1] or cells))
        ):
            yield from _chunks(line, cells, layout)
        elif any(
            _WORD.fullmatch(x) and len(set(x.upper())) > 2 for x in cells
        ) or _FLOATS.fullmatch(part):
            yield Row(line, [])
        elif len(cells) % height == 0 < len(cells) and all(len(x) == width for x in cells):
            yield from (Row(line, list(cell)) for cell in cells)
        else:
            packed = "".join(cells)
            labelled = re.findall(r"^\d+(?=\D)|(?<=\D)\d+$|.", packed)
            yield from _chunks(line, labelled if len(packed) > width else list(packed), layout)


def _chunks(line: Line, cells: Cells, layout: Layout) -> list[Row]:
    """A picture may be one line, with its rows end to end."""
    height, width = layout.shape
    if layout.is_packed and len(cells) == height * width > width + 2:
        return [Row(line, cells[at : at + width]) for at in range(0, len(cells), width)]
    return [Row(line, cells)]


def _cells(line: Line, width: int) -> Cells:
    if "|" in line.text:  # between bars, a cell may be blank
        cells = [cell.strip(" \t_,;\"'") for cell in line.text.strip(" \t,;\"'").split("|")]
        if 0 <= len(cells) - width <= 2 and not any(re.search(r"[\s,;]", x) for x in cells):
            return cells
    text = line.text.translate(_GAPS)
    cells = line._replace(text=text).cells()
    if len(cells) != width and len(kept := delimited(text)) == width > 1:
        return cells if any(" " in cell for cell in kept) else kept
    while len(cells) > width + 1 and not cells[0]:  # a spreadsheet's empty first columns
        del cells[: max(1, next((at for at, x in enumerate(cells) if x), 0) - 1)]
    return cells
