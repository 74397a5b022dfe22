"""A problem drawn in letters: `Q` or `A` for a piece, `x` for a blocked square, else `.`."""

import math
import re
from collections import Counter
from typing import Any

from knightboard.problems.reading.blocks import page
from knightboard.problems.reading.grids import find_grids, misfit
from knightboard.problems.reading.pictures import EMPTY, picture_layout, symbol
from knightboard.support.errors import InputError
from knightboard.support.lines import line_of, passed_over
from knightboard.support.notices import notify
from knightboard.support.values import brief

PIECES, BLOCKED = "QA1♕♛👑", "X"

_HASHED_ROW = re.compile(r"^(?=.*#)(?=.*[.q])[#.qax \t,;\"]+$", re.IGNORECASE | re.MULTILINE)
_ROW = re.compile(rf"\d{{0,4}}[{re.escape(PIECES + BLOCKED + EMPTY)}]++\d{{0,4}}")


def read_picture(text: str, source: str) -> dict[str, Any]:
    """The arguments of the problem that a square picture states."""
    if "#" in text and (row := _HASHED_ROW.search(text)):
        raise line_of(row, source).error("# starts a comment; write x for a blocked square")
    most = math.isqrt(len(text))  # no larger board can be drawn in the text
    lines = page(text, source, (most, most), 1)
    if not lines:
        raise InputError(f"{source}: is empty; write `letting n = 8`, or draw the board")
    rows = [re.sub(r"[\s,;|\"'\[\]]", "", line.text).upper() for line in lines]
    widths = Counter(len(row) for row in rows if _ROW.fullmatch(row))
    usual = max(widths, key=widths.__getitem__, default=len(rows))
    for n in (usual, widths.total()):  # the second, if the rows have labels or blank cells
        if n and (grids := find_grids(lines, picture_layout((n, n)))):
            break
    else:
        near = misfit(lines, picture_layout((usual, usual)))
        cause = near[1] if near else lines[0].refusal("this is no row of a board")
        raise InputError(f"{cause}; it must be square, with . for an empty square")
    grid = grids[0].whole()
    for line, drawn in zip(lines, rows, strict=True):
        is_near = 2 * sum(x in EMPTY[0] + "QX" for x in drawn) > len(drawn)
        if is_near and not grid.line.number <= line.number <= grid.last:
            raise line.refusal(f"this row lies outside the {n}x{n} board; it must be square")
    found: dict[str, list[tuple[int, int]]] = {x: [] for x in PIECES + BLOCKED + EMPTY}
    for at, (line, cells) in enumerate(grid.rows):
        for column, letter in enumerate(map(symbol, cells)):
            if letter not in found:
                raise line.refusal(
                    f"{brief(letter)} is not a square; write Q or A for a piece, x for a blocked "
                    "square and . for an empty one"
                )
            found[letter] += [(at, column)] * (letter not in EMPTY)
    if note := passed_over(text, [(grid.line.number, grid.last)]):
        notify(f"{source}: {note}")
    placed = [square for letter in PIECES for square in found[letter]]
    piece = {"piece": "amaze"} if found["A"] else {}
    return {"n": n, "placed": placed, "blocked": found[BLOCKED]} | piece
