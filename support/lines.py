"""Lines and cells of hand-written or spreadsheet-saved text, for the readers of numbers."""

import re
from typing import NamedTuple

from knightboard.support.errors import InputError
from knightboard.support.values import brief

_SEPARATOR = re.compile(r" *[,;\t] *| +")
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]).*")  # a spreadsheet's #REF! is a broken cell
_NOT_A_TITLE = re.compile(
    r"""(?<![\w-])\d+[ \t,;"']+\d+(?![\w-])  # two numbers in a row
      | [,;\t]"?-?\d+"?\s*([,;\t]|$)  # a cell that is a number
      | ^\W*(nan|inf|infinity|null|none)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_INTEGER = re.compile(r"[+-]?[0-9]{1,18}(\.0*)?")


class Line(NamedTuple):
    """A line of a file, which knows its place."""

    source: str
    number: int
    text: str

    def error(self, message: str, column: int | None = None) -> InputError:
        place = f"{self.source}, line {self.number}" + (f", column {column}" if column else "")
        return InputError(f"{place}: {message}")

    def cells(self) -> list[str]:
        """The cells between spaces, tabs, commas or semicolons, without their quotes.

        An empty cell between two others is kept as "". Those that pad the end are dropped.
        """
        text = self.text.replace('"', "").replace("'", "").rstrip(" \t,;").lstrip(" \t")
        return _SEPARATOR.split(re.sub(r"\t+", "\t", text)) if text else []

    def integer(self, cell: str) -> int:
        if not _INTEGER.fullmatch(cell):
            raise self.error(f"expected a whole number, not {brief(cell)}")
        return int(cell.partition(".")[0])


def is_blank(text: str) -> bool:
    """True for an empty line, also as a spreadsheet saves it."""
    return not text.strip(" \t,;\"'\f\v")


def content_lines(text: str, source: str) -> list[Line]:
    """The lines that hold something, without `#` comments."""
    lines = (Line(source, i, _COMMENT.sub("", raw)) for i, raw in enumerate(text.split("\n"), 1))
    return [line for line in lines if not is_blank(line.text)]


def without_title(lines: list[Line]) -> list[Line]:
    """Drop the lines of words that stand above the numbers.

    A title starts with a word and has no two numbers in a row, so that neither a mistyped
    first row nor a labelled one is dropped.
    """
    first = 0
    while first < min(len(lines) - 1, 3) and _is_title(lines[first].text):
        first += 1
    return lines[first:]


def _is_title(text: str) -> bool:
    words = re.match(r"\W*[^\W\d_]{3}", text) or re.match(r"\W*[^\W\d_]+\W+[^\W\d_]{3}", text)
    return bool(words) and not _NOT_A_TITLE.search(text)
