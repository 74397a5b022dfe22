"""Routes as text."""

import re
from collections.abc import Iterable
from itertools import chain, islice

from knightboard.problems.squares import Square, parse_square
from knightboard.support.errors import InputError
from knightboard.support.lines import EXPONENT, Line, each_line, without_title
from knightboard.support.values import brief

_NUMBER = r"-?[0-9]{1,18}"
_TOKEN = re.compile(
    rf"""(?P<gap>->|=>|\u2192|[\s,;"'>|]+|(?<=[\s)\]])-(?=[\s(\[]))
      | (?P<named>[xy]\s*=\s*{_NUMBER}[\s,;]+[xy]\s*=\s*{_NUMBER})
      | (?P<chess>-?[a-z][0-9]{{1,9}}(?![\w.]))
      | (?:(?P<number>{_NUMBER})(?:\.0*)?|(?P<float>{EXPONENT}))(?![\w.])
      | (?P<bracket>[()\[\]])
      | (?P<junk>[^\s,;()\[\]]+)""",
    re.VERBOSE | re.IGNORECASE,
)
_LABEL = re.compile(r"^\s*[^\W\d_]{3}[\w ]*:")
_ROW_NAMES, _COLUMN_NAMES = ("r", "row", "y"), ("c", "col", "column", "x")


def write_route(route: Iterable[Square]) -> str:
    squares = [f"({row},{column})" for row, column in route]
    return "\n".join(" ".join(squares[at : at + 10]) for at in range(0, len(squares), 10))


def read_route(text: str, rows: int, source: str) -> list[Square]:
    """The squares in `text`, written as `(1, 2)`, `1 2`, `[1,2]`, `x=2,y=1` or `b3`.

    A header such as `x,y` or `col,row` says that the column comes first.
    """
    rest = each_line(text, source)
    lines = list(islice(rest, 4))  # titles and a header are among these
    column_first = False
    for at, line in enumerate(lines):
        if (order := _header(line)) is not None and without_title(lines[: at + 1]) == [line]:
            column_first, lines = order, lines[at + 1 :]
            break
    else:
        is_labelled = (
            lines and _LABEL.match(lines[0].text) and re.match(r"[^:]*:.*\d", lines[0].text)
        )
        lines = lines if is_labelled else without_title(lines)
    route = [square for line in chain(lines, rest) for square in _squares(line, rows, column_first)]
    if not route:
        raise InputError(f"{source}: holds no squares; write a route such as (0,0) (1,2)")
    return route


def _header(line: Line) -> bool | None:
    """Whether this header puts the column first; None if the line is no header."""
    cells = [cell.lower() for cell in line.cells()]
    if len(cells) == 2 and cells[0] in _ROW_NAMES and cells[1] in _COLUMN_NAMES:
        return False
    if len(cells) == 2 and cells[0] in _COLUMN_NAMES and cells[1] in _ROW_NAMES:
        return True
    return None


def _squares(line: Line, rows: int, column_first: bool) -> list[Square]:
    label = _LABEL.match(line.text)
    squares: list[Square] = []
    half: re.Match[str] | None = None  # a number that waits for its partner
    for token in _TOKEN.finditer(line.text, label.end() if label else 0):
        if token.lastgroup == "gap":
            continue
        if token.lastgroup in ("number", "float"):
            if half:
                pair = _whole(line, half), _whole(line, token)
                squares.append((pair[1], pair[0]) if column_first else pair)
            half = None if half else token
            continue
        square = None if token["junk"] else parse_square(token[0].lstrip("-"), rows)
        if square is None and not token["bracket"]:
            message = f"{brief(token[0])} is not a square; write (1, 2), 1 2 or b3"
            raise line.error(message, token.start() + 1)
        if half:
            break
        squares += [square] if square else []
    if half:
        message = f"the number {half[0]} stands alone; a square is a row and a column"
        raise line.error(message, half.start() + 1)
    return squares


def _whole(line: Line, token: re.Match[str]) -> int:
    return int(token["number"]) if token["number"] else line.integer(token[0])
