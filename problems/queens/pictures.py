"""Boards drawn in letters: `Q` or `A` for a piece, `x` for a blocked square, `.` for the rest."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from knightboard.problems.queens.problem import LETTERS, Queens
from knightboard.problems.squares import Square
from knightboard.support.lines import Line, content_lines, line_of, without_title
from knightboard.support.values import brief

_PIECES, _BLOCKED, _EMPTY = "qa1\u2655\u265b", "x", ".-_0\u00b7"
_GAPS = str.maketrans("", "", ",;|\"'[]")
_RULE = re.compile(r"\s*\+[-+]*\s*")
_HASHED_ROW = re.compile(r"^(?=.*#)(?=.*[.q])[#.qax \t,;\"]+$", re.IGNORECASE | re.MULTILINE)
_WORD = re.compile(r"(?![qax]+\b)\b[^\W\d_]{3}", re.IGNORECASE)
_DATA = re.compile(
    r"(?<![\w-])[a-z]?\d+[ \t,;\"']+[a-z]?\d+(?![\w-])|\. ?\. ?[.q]? ?[.q]", re.IGNORECASE
)

# The first line of a table of squares.
HEADER = re.compile(
    r"\W*(r|row|y|c|col|column|x)\W+(?!\1\b)(r|row|y|c|col|column|x)\W*", re.IGNORECASE
)


class Picture(NamedTuple):
    n: int
    pieces: list[Square]
    blocked: list[Square]
    has_amazes: bool


def draw(problem: Queens, pieces: Iterable[Square]) -> str:
    grid = [["."] * problem.n for _ in range(problem.n)]
    for squares, letter in ((problem.blocked, _BLOCKED), (pieces, LETTERS[problem.piece])):
        for row, column in squares:
            grid[row][column] = letter
    return "\n".join(" ".join(row) for row in grid)


def body_lines(text: str, source: str, n: int | None = None) -> list[Line]:
    """The lines that hold something, without comments and titles such as "8 queens".

    A title has a word and no run of numbers or squares, so no mistyped row passes for one.
    """
    if "#" in text and (row := _HASHED_ROW.search(text)):
        raise line_of(row, source).error("# starts a comment; write x for a blocked square")
    n = n or math.isqrt(len(text))  # no larger board can be drawn in the text
    lines = content_lines(text, source, rows=4 * n, size=100 * n + 10 * n * n)
    return without_title(lines, lambda text: _is_title(text[:1000]))


def _is_title(text: str) -> bool:
    return bool(_WORD.search(text)) and not _DATA.search(text) and not HEADER.fullmatch(text)


def is_drawn(line: Line) -> bool:
    """True if a line holds nothing but the letters of a picture, or is part of its frame."""
    return set(_letters(line)) <= set(_PIECES + _BLOCKED + _EMPTY) or _is_frame(line)


def read_picture(lines: list[Line]) -> Picture:
    """The square board that these lines draw, packed or separated. 1 and 0 work as Q and `.` do."""
    lines = [line for line in lines if not _is_frame(line)] or lines
    rows = [_letters(line) for line in lines]
    for line, letters in zip(lines, rows, strict=True):
        if unknown := letters.strip(_PIECES + _BLOCKED + _EMPTY):
            raise line.error(
                f"{brief(unknown[0])} is not a square; write Q or A for a piece, x for a blocked "
                "square and . for an empty one"
            )
    for line, letters in zip(lines, rows, strict=True):
        if len(letters) != len(rows):
            raise line.error(
                f"this row has {len(letters)} squares, but the board has {len(rows)} rows; "
                "it must be square, with . for an empty square"
            )
    n, squares = len(rows), "".join(rows)
    pieces, blocked = (
        [divmod(match.start(), n) for match in re.finditer(f"[{letters}]", squares)]
        for letters in (_PIECES, _BLOCKED)
    )
    return Picture(n, pieces, blocked, "a" in squares)


def _letters(line: Line) -> str:
    return "".join(line.text.translate(_GAPS).replace(" ", "").split()).lower()


def _is_frame(line: Line) -> bool:
    return bool(_RULE.fullmatch(line.text)) or not _letters(line)
