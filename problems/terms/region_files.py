"""A region as a file: a grid of whole numbers, in which 0 and 1 make a mask."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path

import numpy as np

from knightboard.problems.terms.regions import MAX_SUM, Region, as_region
from knightboard.problems.terrain import MAX_SQUARES
from knightboard.support.errors import InputError
from knightboard.support.files import read_text
from knightboard.support.lines import BLANKS, Line, each_line, without_title
from knightboard.support.values import brief

_WORDS = {"true": 1, "false": 0, "x": 1, ".": 0}
_PACKED = re.compile(r"[01]{2,}|[.xX]{2,}")
_NUMBER = re.compile(r"[+-]?[0-9]{1,30}(\.[0-9]{0,30})?([eE][+-]?[0-9]{1,3})?")
_FRAME = str.maketrans("[]|−", "   -")
_RULE = re.compile(r"[\s+|:=,\[\]-]*+")  # a line of a table's frame, or a bracket alone
_NEXT_LIST = re.compile(r"\]\s*+,?\s*+\[")
_HASHED_ROW = re.compile(r"^(?=[^.\n]*+\.)(?=[^#\n]*+#)[#. \t,;]++$", re.MULTILINE)
_DECIMAL_COMMA = re.compile(r'(?<=[0-9]),00?(?="?(?:[;\t]|$))')
_GROUPED = re.compile(r'[ "+-]*+([0-9]{1,3}([,\'’ ][0-9]{3})+(\.0+)?|[0-9.]+,[0-9]+)[ "]*')
_POINTED = re.compile(r"[+-]?[1-9][0-9]{0,2}\.[0-9]{3}")  # in much of the world, thousands


def read_region(name: str, folder: Path | None) -> Region:
    if folder is None:
        raise InputError(f"{brief(name)} names a file, and none is read here; give its array")
    rows: list[list[int]] = []
    doubt: InputError | None = None
    values: dict[str, int] = {}  # of the cells seen so far; a large grid has few that differ
    for line, cells in _without_labels(_lines(read_text(folder / name), name)):
        for cell in (x for x in cells if x not in values):
            values[cell] = _value(line, cell, cells)
            doubt = doubt or (_ambiguous(line, cell) if _POINTED.fullmatch(cell) else None)
        if rows and len(cells) != len(rows[0]):
            raise line.error(
                f"has {len(cells):,} numbers, but the first row has {len(rows[0]):,}; "
                "write one for each square, with 0 in an empty cell"
            )
        rows.append([values[cell] for cell in cells])
        if len(rows) * len(cells) > MAX_SQUARES:
            raise line.error("is more than any board holds; check that it is the right file")
    if not rows:
        raise InputError(f"{name}: is empty; write a row of numbers for each row of the board")
    if doubt and not all("." in cell for cell in values):
        raise doubt
    grid = np.array(rows)
    return as_region(grid != 0 if np.isin(grid, (0, 1)).all() else grid)


def _lines(text: str, name: str) -> Iterator[Line]:
    """The rows, without a title, a frame or the brackets of nested lists."""
    if "#" in text and (row := _HASHED_ROW.search(text)):
        line = Line(name, text.count("\n", 0, row.start()) + 1, row[0])
        raise line.error("# starts a comment; write x or 1 for a square of the region")
    lines = (
        line._replace(text=part.translate(_FRAME))
        for line in each_line(text, name)
        if not _RULE.fullmatch(line.text)
        for part in _NEXT_LIST.split(line.text)
    )
    head = list(islice(lines, 4))
    above = next((at for at, x in enumerate(head) if _is_of_words(x)), len(head))
    return chain(without_title(head[: above + 1]), head[above + 1 :], lines)


def _is_of_words(line: Line) -> bool:
    cells = line.cells()[:1] or [""]
    return cells[0].lower() in ("true", "false") or bool(_PACKED.fullmatch(cells[0]))


def _without_labels(lines: Iterator[Line]) -> Iterator[tuple[Line, list[str]]]:
    """Under an empty corner, as pandas writes a table, the first row and column are labels."""
    first = next(lines, None)
    if first is None:
        return
    cells = _cells(first)
    is_labelled = len(cells) > 1 and cells == ["", *map(str, range(len(cells) - 1))]
    if not is_labelled:
        yield first, cells
    for at, line in enumerate(lines):
        cells = _cells(line)
        if is_labelled and cells[:1] != [str(at)]:
            raise first.error("its first cell is empty; write 0 there, or leave out the labels")
        yield line, cells[is_labelled:]


def _cells(line: Line) -> list[str]:
    """Where commas do not part the cells, one may stand inside a number."""
    text = line.text.strip(BLANKS)
    if ";" in text or "\t" in text:
        line = line._replace(text=_DECIMAL_COMMA.sub("", line.text))
        whole = re.split("[;\t]", line.text)
    else:
        whole = line.text.split('"')[1::2] if '"' in text else []
    cells = line.cells()
    for cell in whole:
        if _GROUPED.fullmatch(cell):
            raise _ambiguous(line, cell)
    return list(cells[0]) if len(cells) == 1 and _PACKED.fullmatch(cells[0]) else cells


def _ambiguous(line: Line, cell: str) -> InputError:
    return line.error(f"{brief(cell)} could mean two things; write plain whole numbers")


def _value(line: Line, cell: str, cells: list[str]) -> int:
    if cell.lower() in _WORDS:
        return _WORDS[cell.lower()]
    if not _NUMBER.fullmatch(cell):
        advice = "write a whole number, or x and . in a mask" if cell else "write 0 there"
    elif abs(number := Decimal(cell)) > MAX_SUM:
        advice = f"a weight is at most {MAX_SUM:.0e}"
    elif number != int(number):
        advice = "weights are whole numbers, so scale and round them"
    else:
        return int(number)
    found = brief(cell) if cell else "empty"
    raise line.error(f"cell {cells.index(cell) + 1} is {found}; {advice}")
