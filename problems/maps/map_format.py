"""Map files: rows of letters, packed or separated, and Moving AI maps."""

import re
from collections import Counter
from collections.abc import Iterable

from knightboard.problems.terrain import BARRIER, END, ROCK, START, TELEPORT, require_size
from knightboard.support.errors import InputError
from knightboard.support.lines import Line, is_blank

_MOVING_AI = dict(zip(".GSWT@O", "..WWRBB", strict=True))
_SEPARATORS = " \t,;\"'"
_DROP_SEPARATORS = str.maketrans("", "", _SEPARATORS)
_UPPER = str.maketrans("abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
_EMPTY_CELL = re.compile(r"[,;][ \"']*[,;]")
_WORD = re.compile(r"[\s\"]*[A-Z][a-z]{3,}[\s\",;]*")  # with a capital, as nobody types a row
_MAX_TITLE_LINES = 3


def parse_map(text: str, letters: Iterable[str], source: str) -> list[str]:
    """The rows of a map, packed and in upper case. `letters` are those that have a cost."""
    numbered = enumerate(text.split("\n"), 1)
    lines = [Line(source, number, raw) for number, raw in numbered if not is_blank(raw)]
    for at, line in enumerate(lines[:20]):
        if re.fullmatch(r"\W*type\W+octile\W*", line.text, re.IGNORECASE):
            return _moving_ai(lines[at:])
    known = "".join(letters) + ROCK + BARRIER
    lines = _row_lines(lines, known)
    if not lines:
        raise InputError(f"{source}: holds no map; write rows of letters such as ..W.L.")
    rows = _rectangle(lines, known)
    _check_markers(lines, rows)
    return rows


def _packed(line: Line) -> str:
    return line.text.translate(_DROP_SEPARATORS).translate(_UPPER)


def _column(line: Line, cell: int) -> int:
    """Where an editor shows a row's cell, counting from 1."""
    return [i for i, char in enumerate(line.text, 1) if char not in _SEPARATORS][cell]


def _row_lines(lines: list[Line], known: str) -> list[Line]:
    """Drop comments and titles, but nothing that might have been meant as a row."""
    lines = [_without_trailing_comment(line, known) for line in lines]
    plain = [line for line in lines if not _is_marked(line)]
    width = len(_packed(plain[-1])) if plain else None
    lines = [ln for ln in lines if not _is_marked(ln) or _resembles_row(ln, known, width)]
    first = 0
    while first < min(len(lines) - 1, _MAX_TITLE_LINES):
        line = lines[first]
        is_all_known, is_word = not _packed(line).strip(known), _WORD.fullmatch(line.text)
        if is_all_known and is_word and len(_packed(line)) == width:
            raise line.error(
                "this may be a title or a row; put '# ' before a title, and a row in capitals"
            )
        if _resembles_row(line, known, width) or (is_all_known and not is_word):
            break
        first += 1
    return lines[first:]


def _is_marked(line: Line) -> bool:
    return line.text.lstrip(_SEPARATORS).startswith("#")


def _without_trailing_comment(line: Line, known: str) -> Line:
    """Cut a spaced `#` and what follows, unless that could be a wall and more cells."""
    if "#" not in line.text or _is_marked(line):
        return line
    match = re.search(r"[ \t]#", line.text)
    rest = line._replace(text=line.text[match.end() :] if match else "")
    if match and re.search(r"\w\w", rest.text) and _packed(rest).strip(known + "#"):
        return line._replace(text=line.text[: match.start()])
    return line


def _resembles_row(line: Line, known: str, width: int | None) -> bool:
    cells, packed = line.cells(), _packed(line)
    as_typed = sum(char in known for char in line.text)
    if 3 * packed.count(".") >= len(packed) or 3 * as_typed >= 2 * len(packed):
        return True
    if len(cells) > 1 and any(len(cell) > 1 for cell in cells):
        return False  # words
    if width is None or len(packed) == width:
        return True
    if _WORD.fullmatch(line.text):
        return False
    familiar = sum(char in known or char == "#" for char in packed)
    return 3 * familiar >= 2 * len(packed) and (
        not _is_marked(line) or abs(len(packed) - width) == 1
    )


def _rectangle(lines: list[Line], known: str) -> list[str]:
    rows = [_packed(line) for line in lines]
    width = Counter(map(len, rows)).most_common(1)[0][0]
    drop_known = str.maketrans("", "", known)
    for line, row in zip(lines, rows, strict=True):
        if unknown := row.translate(drop_known):
            column = _column(line, row.index(unknown[0]))
            raise line.error(
                _unknown_letter(line.text[column - 1], known, line is lines[0]), column
            )
        if len(row) < len(line.text) and (gap := _EMPTY_CELL.search(line.text.rstrip(_SEPARATORS))):
            raise line.error("an empty cell; write . for a plain square", gap.end())
        if len(row) != width:
            column = _column(line, width) if len(row) > width else len(line.text.rstrip()) + 1
            raise line.error(
                f"this row has {len(row)} squares where the others have {width}; "
                "make all rows the same length",
                column,
            )
    require_size(len(rows), width)
    return rows


def _unknown_letter(letter: str, known: str, first_line: bool) -> str:
    if letter == "#":
        return "'#' is not a terrain; write B for a wall, or words after '# ' for a comment"
    title = "; a title line can start with '# '" if first_line else ""
    return (
        f"unknown letter {letter!r}; use one of {' '.join(known)}, "
        f"or give a new letter a cost with --cost{title}"
    )


def _check_markers(lines: list[Line], rows: list[str]) -> None:
    for letter, most in ((START, 1), (END, 1), (TELEPORT, 2)):
        places: list[tuple[Line, int]] = []
        for line, row in zip(lines, rows, strict=True):
            if letter in row:
                places += [(line, match.start()) for match in re.finditer(letter, row)][:3]
            if len(places) > most:
                line, cell = places[most]
                rule = "a third T; a map has none or exactly two"
                extra = rule if most == 2 else f"a second {letter}; a map has at most one"
                raise line.error(extra, _column(line, cell))
        if len(places) == 1 and letter == TELEPORT:
            line, cell = places[0]
            raise line.error(
                "this T has no twin; a map has none or exactly two", _column(line, cell)
            )


def _moving_ai(lines: list[Line]) -> list[str]:
    """A Moving AI map, in our letters. The header is checked before the rows are touched."""
    lines = [line for line in lines if not _is_marked(line)]
    size: dict[str, int] = {}
    for line in lines[1:3]:
        cells = line.cells()
        if len(cells) != 2 or cells[0].lower() not in ("height", "width"):
            raise line.error("expected `height H` and `width W` after `type octile`")
        size[cells[0].lower()] = line.integer(cells[1])
    if len(size) < 2 or len(lines) < 4 or _packed(lines[3]) != "MAP":
        raise lines[min(3, len(lines) - 1)].error(
            "a Moving AI header has four lines: `type octile`, `height H`, `width W`, `map`"
        )
    try:
        height, width = require_size(size["height"], size["width"])
    except InputError as error:
        raise lines[1].error(str(error)) from None
    if len(lines) - 4 != height:
        raise lines[1].error(f"the header says {height} rows, but {len(lines) - 4} follow")
    return [_moving_ai_row(line, width) for line in lines[4:]]


_TO_OURS = str.maketrans(_MOVING_AI)
_DROP_MOVING_AI = str.maketrans("", "", "".join(_MOVING_AI))


def _moving_ai_row(line: Line, width: int) -> str:
    row = _packed(line)
    if unknown := row.translate(_DROP_MOVING_AI):
        raise line.error(
            f"unknown letter {unknown[0]!r}; a Moving AI map uses {' '.join(_MOVING_AI)}",
            _column(line, row.index(unknown[0])),
        )
    if len(row) != width:
        raise line.error(f"this row has {len(row)} squares, but the header says {width}")
    return row.translate(_TO_OURS)
