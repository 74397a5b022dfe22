"""Map files: rows of letters, packed or separated, and Moving AI maps.

A map may have millions of rows, so the text is handled whole. Only its first lines, those with a
`#` and the one at fault are looked at one by one. Lines are emptied, never removed, so that they
keep their numbers.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice
from shlex import quote

from knightboard.problems.map_files.shapes import require_shape
from knightboard.problems.squares import Shape
from knightboard.problems.terrain import (
    BARRIER,
    END,
    MAX_SQUARES,
    ROCK,
    START,
    TELEPORT,
    UnknownLetter,
    require_size,
)
from knightboard.support.errors import InputError
from knightboard.support.lines import BLANKS, Line, line_of, passed_over, text_from

_MOVING_AI, _AS_OURS = ".GSWT@O", "..WWRBB"
_UPPER = bytes(range(256)).upper()
_LINE = re.compile(rf"^[{BLANKS}]*+[^\n].*", re.MULTILINE)
_HASHED_LINE = re.compile(r"^[^#\n]*+#.*", re.MULTILINE)
_EMPTY_CELL = re.compile(rf"(?<![{BLANKS}])(?:[ \t\"']*+([,;])){{2}}[{BLANKS}]*+[^\n]")
_WORD = re.compile(r"[\s\"]*[A-Z][a-z]{3,}[\s\",;]*")  # with a capital, as nobody types a row
_SCENARIO = re.compile(r"\W*version\W+1[.0]*\W*\n\W*\d+\W+[^\n]*\.map\b", re.IGNORECASE)
_MAX_TITLE_LINES = 3


def parse_map(
    text: str, letters: Iterable[str], source: str, is_paired: bool, shape: Shape | None = None
) -> tuple[bytes, Shape, str | None]:
    """A map's squares in upper case, row by row, its shape, and a note on lines passed over.

    `letters` have a cost. If `is_paired`, the caller knows how the teleports pair. With a `shape`,
    the ends of the lines mean nothing.
    """
    for match in islice(_LINE.finditer(text), 20):
        if re.fullmatch(r"\W*type\W+octile\W*", match[0], re.IGNORECASE):
            squares, own = _moving_ai(text_from(text, match.start()), source)
            return squares, require_shape(squares, shape or own, source), None
        if _SCENARIO.match(text[match.start() : match.start() + 500]):
            cause = "this is a Moving AI scenario file, not a map"
            raise line_of(match, source).error(f"{cause}; end its name in .scen, and use `path`")
    known = "".join(letters) + ROCK + BARRIER
    whole = _without_comments(text, known)
    grid = _Grid(_without_titles(whole, known, source), source)
    above = len(grid.text) - len(grid.text.lstrip("\n"))
    note = passed_over("\n".join(whole[:10_000].split("\n")[:above]), [])
    if not grid.squares:
        raise InputError(f"{source}: holds no map; write rows of letters such as ..W.L.")
    if place := grid.first_unknown(known):
        raise _unknown_letter(*place, known, grid)
    if len(grid.squares) > MAX_SQUARES:
        raise InputError(
            f"{source}: a board of {len(grid.squares):,} squares is past the limit of "
            f"{MAX_SQUARES:,}; use a smaller one"
        )
    _check_cells(grid)
    if shape:
        _check_markers(grid, is_paired)
        return grid.squares, require_shape(grid.squares, shape, source), note
    width = Counter(map(len, grid.rows.split(b"\n", 1000)[:1000])).most_common(1)[0][0]
    if line := grid.first_misfit(width):
        length = len(_packed(line.text))
        raise line.error(
            f"this row has {length} squares where the others have {width}; "
            "make all rows the same length",
            _column(line, width) if length > width else len(line.text.rstrip()) + 1,
        )
    _check_markers(grid, is_paired)
    return grid.squares, (grid.height, width), note


class _Grid:
    """A text that holds nothing but rows and blank lines."""

    def __init__(self, text: str, source: str) -> None:
        self.text, self.source, self.packed = text, source, _packed(text)
        self.squares, self.rows = self.packed.translate(None, b"\n"), self.packed.strip(b"\n")
        while b"\n\n" in self.rows:  # each pass halves every run of blank lines
            self.rows = self.rows.replace(b"\n\n", b"\n")
        self.height = self.rows.count(b"\n") + bool(self.rows)

    def locate(self, at: int) -> tuple[Line, int]:
        """The line and the column of a byte of `packed`."""
        above = self.packed.count(b"\n", 0, at)
        text = re.match(rf"(?:.*+\n){{{above}}}+(.*)", self.text)
        assert text
        line = Line(self.source, above + 1, text[1])
        return line, _column(line, at - self.packed.rfind(b"\n", 0, at) - 1)

    def first_unknown(self, known: str) -> tuple[Line, int] | None:
        unknown = self.squares.translate(None, known.encode())
        return self.locate(self.packed.find(unknown[0])) if unknown else None

    def first_misfit(self, width: int) -> Line | None:
        """The first row that has not `width` squares."""
        line_ends = self.rows[width :: width + 1]
        if len(self.squares) == self.height * width and not line_ends.strip(b"\n"):
            return None
        fitting = re.match(rb"\n*+(?:.{%d}\n++)*+" % width, self.packed)
        assert fitting
        return self.locate(fitting.end())[0]


def _packed(text: str) -> bytes:
    return text.encode(errors="surrogatepass").translate(_UPPER, BLANKS.encode())


def _column(line: Line, cell: int) -> int:
    """Where an editor shows a row's cell, counting from 1."""
    match = re.match(rf"(?:[{BLANKS}]*+.){{{cell + 1}}}+", line.text)
    assert match
    return match.end()


def _is_marked(line: str) -> bool:
    return line.lstrip(BLANKS).startswith("#")


def _edit_hashed(text: str, edit: Callable[[str], str]) -> str:
    """The text with `edit` applied to each line that has a `#`."""
    if "#" not in text:
        return text
    start = text.rfind("\n", 0, text.find("#")) + 1
    end = (text + "\n").find("\n", text.rfind("#"))
    cached = lru_cache(1000)(edit)
    return text[:start] + _HASHED_LINE.sub(lambda x: cached(x[0]), text[start:end]) + text[end:]


def _last_width(text: str) -> int | None:
    """The width of the last line that is surely no comment."""
    packed = _packed(_edit_hashed(text, lambda x: "" if _is_marked(x) else x)).rstrip(b"\n")
    return len(packed) - packed.rfind(b"\n") - 1 or None


def _without_comments(text: str, known: str) -> str:
    """Drop comments, but nothing that might have been meant as a row."""
    if "#" not in text:
        return text
    text = _edit_hashed(text, lambda x: _without_trailing_comment(x, known))
    width = _last_width(text)
    return _edit_hashed(
        text, lambda x: x if not _is_marked(x) or _resembles_row(x, known, width) else ""
    )


def _without_trailing_comment(line: str, known: str) -> str:
    """Cut a spaced `#` and what follows, unless that could be a wall and more cells."""
    match = None if _is_marked(line) else re.search(r"[ \t]#(.*)", line)
    if match and _packed(match[1]).strip(f"{known}#".encode()) and re.search(r"\w\w", match[1]):
        return line[: match.start()]
    return line


def _without_titles(text: str, known: str, source: str) -> str:
    heads = list(islice(_LINE.finditer(text), _MAX_TITLE_LINES + 1))
    for head in heads[:-1]:
        packed, is_word = _packed(head[0]), _WORD.fullmatch(head[0])
        is_all_known = not packed.translate(None, known.encode())
        width = _last_width(text) if is_word or not is_all_known else None
        if is_all_known and is_word and len(packed) == width:
            raise line_of(head, source).error(
                "this may be a title or a row; put '# ' before a title, and a row in capitals"
            )
        if (is_all_known and not is_word) or _resembles_row(head[0], known, width):
            return text_from(text, head.start())
    return text_from(text, heads[-1].start()) if heads else ""


def _resembles_row(line: str, known: str, width: int | None) -> bool:
    def count(text: str, letters: str) -> int:
        return sum(map(text.count, letters))

    packed = _packed(line).decode(errors="surrogatepass")
    if 3 * packed.count(".") >= len(packed) or 3 * count(line, known) >= 2 * len(packed):
        return True
    cells = Line("", 0, line[:10_000]).cells()
    if len(cells) > 1 and any(len(cell) > 1 for cell in cells):
        return False  # words
    if width is None or len(packed) == width:
        return True
    if _WORD.fullmatch(line):
        return False
    return 3 * count(packed, known + "#") >= 2 * len(packed) and (
        not _is_marked(line) or abs(len(packed) - width) == 1
    )


def _unknown_letter(line: Line, column: int, known: str, grid: _Grid) -> InputError:
    if (letter := line.text[column - 1]) == "#":
        cause = "'#' is not a terrain; write B for a wall, or words after '# ' for a comment"
        return line.error(cause, column)
    first = grid.locate(grid.packed.find(grid.squares[:1]))[0]
    title = "start a title line with '# ', or " if line == first else ""
    fix = f"{title}use one of {' '.join(known)}, or give the new letter a cost"
    cause, picture = f"unknown letter {letter!r}", ""
    if 3 * grid.squares.count(_packed(letter)) > len(grid.squares):
        picture = "if it marks the squares to visit, and all else is a hole, give {}; otherwise "
    plain, flagged = (
        picture.format(x) for x in ("it as open_squares", f"--open-squares {quote(letter)}")
    )
    error = UnknownLetter(*line.error(f"{cause}; {plain}{fix}", column).args)
    error.flagged = str(line.error(f"{cause}; {flagged}{fix} with --cost", column))
    return error


def _check_cells(grid: _Grid) -> None:
    if "," in grid.text or ";" in grid.text:
        commas = grid.text.encode().translate(bytes.maketrans(b";", b","), b" \t\"'")
        if b",," in commas and (gap := _EMPTY_CELL.search(grid.text)):
            column = gap.end(1) - grid.text.rfind("\n", 0, gap.end(1)) - 1
            line = line_of(gap, grid.source)
            raise line.error("an empty cell; write . for a plain square", column)


def _check_markers(grid: _Grid, is_paired: bool) -> None:
    for letter, most in ((START, 1), (END, 1), (TELEPORT, 2))[: 3 - is_paired]:
        found = list(islice(re.finditer(letter.encode(), grid.packed), most + 1))
        if len(found) not in (0, most):
            line, column = grid.locate(found[-1].start())
            fault = "a third T" if len(found) > most else "this T has no twin"
            if letter == TELEPORT:
                raise line.error(
                    f"{fault}; a map has none or exactly two, unless --pair or teleports pair them",
                    column,
                )
            raise line.error(f"a second {letter}; a map has at most one", column)


def _moving_ai(text: str, source: str) -> tuple[bytes, Shape]:
    """A Moving AI map, in our letters. The header is checked before the rows are touched."""
    text = _edit_hashed(text, lambda x: "" if _is_marked(x) else x)
    matches = list(islice(_LINE.finditer(text), 4))
    header = [line_of(match, source) for match in matches]
    size: dict[str, int] = {}
    for line in header[1:3]:
        cells = line.cells()
        if len(cells) != 2 or cells[0].lower() not in ("height", "width"):
            raise line.error("expected `height H` and `width W` after `type octile`")
        size[cells[0].lower()] = line.integer(cells[1])
    if len(size) < 2 or len(header) < 4 or _packed(header[3].text) != b"MAP":
        raise (header or [Line(source, 1, "")])[-1].error(
            "a Moving AI header has four lines: `type octile`, `height H`, `width W`, `map`"
        )
    try:
        height, width = require_size(size["height"], size["width"])
    except InputError as error:
        raise header[1].error(str(error)) from None
    grid = _Grid(text_from(text, matches[3].end()), source)
    if grid.height != height:
        raise header[1].error(f"the header says {height} rows, but {grid.height} follow")
    if place := grid.first_unknown(_MOVING_AI):
        line, column = place
        cause = f"unknown letter {line.text[column - 1]!r}"
        raise line.error(f"{cause}; a Moving AI map uses {' '.join(_MOVING_AI)}", column)
    if misfit := grid.first_misfit(width):
        length = len(_packed(misfit.text))
        raise misfit.error(f"this row has {length} squares, but the header says {width}")
    ours = bytes.maketrans(_MOVING_AI.encode(), _AS_OURS.encode())
    return grid.squares.translate(ours), (height, width)
