"""Packings and coverings as text: a list of squares, or the map with a mark for each piece."""

import re
from collections.abc import Sequence

from knightboard.problems.board import has_letter
from knightboard.problems.placements.problem import Placement
from knightboard.problems.routes.formats import read_route, write_route
from knightboard.problems.squares import Square
from knightboard.support.errors import InputError
from knightboard.support.lines import Line, content_lines, without_title
from knightboard.support.values import brief

BLOCKED = "x"

# R and B are terrain, so a rook and a bishop are printed as any other piece is.
_PRINTED = {"knight": "N", "king": "K", "queen": "Q", "amaze": "A"}
_TYPED = {"knight": "NK♘♞", "king": "K♔♚", "queen": "Q♕♛", "amaze": "AQ♕♛"}
_TYPED |= {"rook": "R♖♜", "bishop": "B♗♝"}
_ANY_PIECE, _EMPTY = "*1@", ".X-_0·"
_GAPS = re.compile(r"""[\s,;|"']+""")
_DECIMALS = re.compile(r"(?<=\b[01])\.0+([eE]\+?0+)?(?![\w.])")  # as in 1.0, or from savetxt
_FRAME = re.compile(r"\s*\+[-+]*\s*")


def piece_mark(problem: Placement) -> str:
    """One that is no letter of this map."""
    marks = _PRINTED.get(problem.piece, "") + _ANY_PIECE
    return next((x for x in marks if not has_letter(problem.board, x)), "o")


def write_pieces(squares: Sequence[Square]) -> str:
    return write_route(squares) or "[]"


def read_pieces(text: str, problem: Placement, source: str) -> list[Square]:
    """The squares that `text` lists or marks, unjudged. No pieces at all are `[]`."""
    height, width = problem.board.shape
    lines = content_lines(text, source, rows=height * (width + 2), size=40 * height * width)
    lines = without_title([x for x in lines if not _FRAME.fullmatch(x.text)])
    if not lines:
        raise InputError(f"{source}: holds no placement; write squares such as (0,0) (1,2)")
    rows = [_GAPS.sub("", _DECIMALS.sub("", line.text)).upper() for line in lines]
    if rows == ["[]"]:
        return []
    # On a narrower board, 0s and 1s are also a list of squares, which is what programs print.
    is_matrix = len(rows) == height > 2 < width and all(len(x) == width for x in rows)
    if re.search("[2-9]" if is_matrix else r"\d", "".join(rows)) or "(" in rows[0]:
        return read_route(text, height, source)
    return _marked(lines, rows, problem)


def _marked(lines: list[Line], rows: list[str], problem: Placement) -> list[Square]:
    (height, width), mark = problem.board.shape, piece_mark(problem)
    marks = _TYPED.get(problem.piece, "") + _ANY_PIECE + mark.upper()
    if len(rows) != height:
        raise lines[-1].error(
            f"a picture of this board has {height} rows, not {len(rows)}; "
            "draw them all, or list squares such as (0,0) (1,2)"
        )
    squares = []
    for row, terrain in enumerate(str(problem.board).split("\n")):
        if len(rows[row]) != width:
            raise lines[row].error(f"this row has {len(rows[row])} squares, not {width}")
        for column, letter in enumerate(rows[row]):
            if letter != terrain[column] and letter in marks:
                squares.append((row, column))
            elif letter not in terrain[column] + _EMPTY:
                raise lines[row].error(
                    f"{brief(letter)} on {(row, column)} is no piece, and not the map's letter; "
                    f"write {mark} for a piece and . for an empty square"
                )
    return squares
