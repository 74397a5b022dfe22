"""Placements as text: each row's column, a list of squares, or a picture of the board."""

import re
from collections.abc import Sequence
from itertools import dropwhile
from typing import Any

import numpy as np

from knightboard.problems.packed import Packed
from knightboard.problems.queens.pictures import HEADER, body_lines, is_drawn, read_picture
from knightboard.problems.routes.formats import read_route
from knightboard.problems.squares import Square
from knightboard.support.errors import InputError
from knightboard.support.lines import Line, is_blank
from knightboard.support.values import brief

_CHUNK = 100_000
_LABEL = re.compile(r"\s*[^\W\d_]{3}[^\W\d]*( [^\W\d]+)*\s*[:=]")
_SQUARE = re.compile(r"[(\[]\s*-?\d+[\s,;]+-?\d+\s*[)\]]|\b[a-z]\d+\b|\b[xy]\s*=", re.IGNORECASE)
_BRACKETS = str.maketrans("", "", "()[]")


def write_placement(columns: Sequence[int]) -> str:
    """The columns on one line."""
    parts = (columns[at : at + _CHUNK] for at in range(0, len(columns), _CHUNK))
    return " ".join(" ".join(map(str, part)) for part in parts)


def shifted(placement: Any, by: int) -> Any:
    """A list of columns with `by` added to each. Squares and anything else stay as they are."""
    if isinstance(placement, Packed | np.ndarray):
        return Packed(np.asarray(placement) + by)
    if isinstance(placement, list):
        return [item + by if type(item) in (int, float) else item for item in placement]
    return placement


def read_placement(text: str, n: int, source: str) -> Any:
    """The columns or the squares in `text`, unjudged."""
    if (columns := _plain_columns(text, n)) is not None:
        return columns
    lines = _without_label(body_lines(text, source, n))
    if not lines:
        raise InputError(f"{source}: holds no placement; write each row's column, such as 1 3 0 2")
    drawn = sum(_is_picture_row(line, n, len(lines)) for line in lines)
    if 2 * drawn <= len(lines) and drawn < n:
        return _listed(lines, n)
    # A picture may come with its columns on one line above or below it.
    extra = [line for line in lines if not is_drawn(line)]
    if len(extra) != 1 or drawn < n or extra[0] not in (lines[0], lines[-1]):
        return _pictured(lines, n)
    squares = _pictured([line for line in lines if line != extra[0]], n)
    if list(enumerate(_numbers(extra[0]))) != squares:
        raise extra[0].error("these columns differ from the picture; keep only one of the two")
    return squares


def _plain_columns(text: str, n: int) -> np.ndarray | None:
    """The columns of a large board, read in bulk if the text is n numbers and nothing else."""
    if n > 1000 and re.fullmatch(r"\s*+(?:[0-9]{1,18}+(?:,?\s++|,|$))++", text, re.ASCII):
        columns = np.fromstring(text.replace(",", " "), np.int64, sep=" ")
        return columns if len(columns) == n else None
    return None


def _without_label(lines: list[Line]) -> list[Line]:
    """Drop a label such as `columns:` in front of the placement."""
    if lines and (label := _LABEL.match(lines[0].text[:100])):
        rest = lines[0]._replace(text=lines[0].text[label.end() :])
        return lines[1:] if is_blank(rest.text) else [rest, *lines[1:]]
    return lines


def _is_picture_row(line: Line, n: int, lines: int) -> bool:
    """A line of 0s and 1s is a picture's row only if it is one of n, as wide as the board."""
    if len(line.text) > 100_000 or not is_drawn(line):
        return False
    digits = sum(map(str.isdigit, line.text))
    return digits == 0 or (lines >= digits == n > 2)


def _pictured(lines: list[Line], n: int) -> list[Square]:
    picture = read_picture(lines)
    if picture.n != n:
        raise lines[0].error(f"this picture is {picture.n}x{picture.n}, but the board is {n}x{n}")
    return picture.pieces


def _listed(lines: list[Line], n: int) -> Any:
    if HEADER.fullmatch(lines[0].text) or any(_SQUARE.search(x.text[:1000]) for x in lines[:3]):
        return _squares(lines, n)
    rows = [_numbers(line) for line in lines]
    if len(rows) > 1 and all(len(row) == 2 for row in rows) and 2 * len(rows) != n:
        return [tuple(row) for row in rows]
    if len(rows) > 1 and n > 1 and all(len(row) == n for row in rows):
        raise lines[1].error("a second placement starts here; check one at a time")
    if any(isinstance(row, np.ndarray) for row in rows):
        return np.concatenate(rows).astype(np.int64, copy=False)
    return [column for row in rows for column in row]


def _squares(lines: list[Line], n: int) -> list[Square]:
    for line in lines[1:]:
        if word := re.search(r"[^\W\d_]{3,}", line.text):  # It would pass for a title below.
            raise line.error(f"{brief(word[0])} is not a square; write (1, 2), 1 2 or b3")
    numbered = {line.number: line.text for line in lines}
    text = "\n".join(numbered.get(number, "") for number in range(1, lines[-1].number + 1))
    return read_route(text, n, lines[0].source)


def _numbers(line: Line) -> list[int] | np.ndarray:
    line = line._replace(text=line.text.translate(_BRACKETS))
    is_long = len(line.text) > 1000
    if is_long and re.fullmatch(r" *+(?:[0-9]{1,18}+(?:,? ++|,|$))++", line.text):
        return np.fromstring(line.text.replace(",", " "), np.int64, sep=" ")
    cells = dropwhile(lambda cell: not cell, line.cells())  # A spreadsheet's empty first columns.
    return list(map(line.integer, cells))
