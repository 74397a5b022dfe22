"""Pictures that mark the squares to visit, as Holy Knight's tour and Hopido are published."""

import math
import re

from knightboard.problems.terrain import END, PLAIN, ROCK, START, require_size
from knightboard.support.errors import InputError
from knightboard.support.lines import Line, is_blank
from knightboard.support.values import brief

_ENDS = {"1": START, "S": START, "E": END}
_SPOKEN = re.compile(r"([^\W\d_])(?!\1)([^\W\d_])(?!\1|\2)[^\W\d_]")  # three letters that differ


def as_map(text: str, marks: object, source: str) -> str:
    """The picture in our letters, each row on its line. It may be ragged, and packed or spaced.

    `marks` are open, `1` or `S` is the start and `E` the end. Blanks and one other sign are holes.
    """
    if isinstance(marks, int) and not isinstance(marks, bool):
        marks = str(marks)
    if not isinstance(marks, str) or not re.fullmatch(r"[^\s,;\"']{1,9}", marks):
        raise InputError(f"name the characters of the open squares, as 0 or x, not {brief(marks)}")
    letters = _ENDS | dict.fromkeys(marks.upper(), PLAIN)
    lines = [Line(source, at, x) for at, x in enumerate(text.upper().split("\n"), 1)]
    held = [x for x in lines if not is_blank(x.text) and not _is_words(x.text, letters)]
    if not any(mark in line.text for line in held for mark in marks.upper()):
        raise InputError(f"{source}: no square is marked {marks}; name the mark of an open square")
    rows = _cells([line.text for line in held])
    if any("" in row for row in rows) and held[-1].number - held[0].number < 2 * len(held) - 2:
        # Where blanks are holes, an empty line is a row of them, unless all rows are spaced so.
        held = [
            x for x in lines[held[0].number - 1 : held[-1].number] if not _is_words(x.text, letters)
        ]
        rows = _cells([line.text for line in held])
    _, width = require_size(len(rows), max(map(len, rows)))
    drawn, hole = [""] * len(lines), ""
    for line, row in zip(held, rows, strict=True):
        for cell in set(row) - letters.keys() - {""}:
            hole = hole or min(set(row) - letters.keys() - {""}, key=lambda x: (x.isdigit(), x))
            if cell != hole or (cell.isdigit() and cell != "0"):
                cause = f"{brief(cell)} is neither open ({marks}), the start (1 or S) nor the hole"
                raise line.error(
                    f"{cause}; use one sign for holes, and give other numbers as clues"
                )
        drawn[line.number - 1] = "".join(letters.get(x, ROCK) for x in row).ljust(width, ROCK)
    return "\n".join(drawn)


def _is_words(text: str, letters: dict[str, str]) -> bool:
    """A title or a comment."""
    others = [x for x in set(text) if x.isalpha() and x not in letters]
    return len(others) > 1 and bool(_SPOKEN.search(text))


def _cells(rows: list[str]) -> list[list[str]]:
    if any(re.search(r"[^\s\"'][\"']?[,;\t]+[\"']?[^\s\"',;]", row) for row in rows):
        cells = [[x.strip(" \"'") for x in re.split(r"[,;\t]", row)] for row in rows]
        width = max(max((at + 1 for at, x in enumerate(row) if x), default=0) for row in cells)
        return [row[:width] for row in cells]
    rows = [re.sub(r"[\"']", " ", row).rstrip(" \t,;") for row in rows]
    places = {match.start() for row in rows for match in re.finditer(r"\S", row)}
    first = min(places)
    step = math.gcd(*(at - first for at in places)) or 1
    return [[x.strip() for x in row[first::step]] for row in rows]
