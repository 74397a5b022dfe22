"""Lines and cells of hand-written or spreadsheet-saved text, for the readers of numbers."""

import math
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from knightboard.support.errors import InputError
from knightboard.support.values import brief

BLANKS = " \t,;\"'\f\v"  # all that an empty line holds, also as a spreadsheet saves it

_SEPARATOR = re.compile(r" *[,;\t] *| +")
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]).*")  # a spreadsheet's #REF! is a broken cell
_CONTENT = re.compile(rf"^[{BLANKS}]*+(?!{_COMMENT.pattern}).+", re.MULTILINE)
_SPARE = 200_000  # characters of titles and frames, and lines that are too many by mistake
_NOT_A_TITLE = re.compile(
    r"""(?<![\w-])\d+[ \t,;"']+\d+(?![\w-])  # two numbers in a row
      | [,;\t]"?-?\d+"?\s*([,;\t]|$)  # a cell that is a number
      | ^\W*(nan|inf|infinity|null|none)\b""",
    re.VERBOSE | re.IGNORECASE,
)
EXPONENT = r"[0-9](?:\.[0-9]{1,30})?[eE]\+?0?[0-9]"  # as numpy.savetxt writes a number
_EXPONENT = re.compile(EXPONENT)
_NUMBERS = re.compile(r"[^\w#]*+\d(?:[^\w#]|[\dx])*+")
_INTEGER = re.compile(r"[+-]?[0-9]{1,18}(\.0*)?")


class Line(NamedTuple):
    """A line of a file, which knows its place."""

    source: str
    number: int
    text: str

    def error(self, message: str, column: int | None = None) -> InputError:
        place = f"{self.source}, line {self.number}" + (f", column {column}" if column else "")
        return InputError(f"{place}: {message}")

    def refusal(self, message: str, column: int | None = None) -> InputError:
        """The error, with the line quoted: in a program's output it cannot be looked up."""
        start = max((column or 0) - 30, 0) if len(self.text) > 60 else 0
        shown = "..." * (start > 0) + self.text[start : start + 100].strip()
        return self.error(f"{message} (the line is {brief(shown)})", column)

    def cells(self) -> list[str]:
        """The cells between spaces, tabs, commas or semicolons, without their quotes.

        An empty cell between two others is kept as "". Those that pad the end are dropped.
        """
        text = self.text.replace('"', "").replace("'", "").rstrip(" \t,;").lstrip(" \t")
        return _SEPARATOR.split(re.sub(r"\t+", "\t", text)) if text else []

    def integer(self, cell: str) -> int:
        if _EXPONENT.fullmatch(cell) and float(cell).is_integer():
            return int(float(cell))
        if not _INTEGER.fullmatch(cell):
            raise self.refusal(f"expected a whole number, not {brief(cell)}")
        return int(cell.partition(".")[0])


def is_blank(text: str) -> bool:
    return not text.strip(BLANKS)


def each_line(text: str, source: str) -> Iterator[Line]:
    """The lines that hold something, without `#` comments, one at a time."""
    number, counted = 1, 0
    for match in _CONTENT.finditer(text):
        number, counted = number + text.count("\n", counted, match.start()), match.start()
        yield Line(source, number, _COMMENT.sub("", match[0]) if "#" in match[0] else match[0])


def content_lines(
    text: str, source: str, rows: float = math.inf, size: float = math.inf
) -> list[Line]:
    """All of `each_line`. It stops soon after the `rows` lines or `size` characters of any use."""
    lines: list[Line] = []
    for line in each_line(text, source):
        size -= len(line.text.rstrip(BLANKS))
        if size < -_SPARE or len(lines) > rows + _SPARE // 10:
            raise line.error(
                "is far more than this board can hold; check that it is the right file"
            )
        lines.append(line)
    return lines


def line_of(match: re.Match[str], source: str) -> Line:
    """What a pattern matched, with the number of the line that it starts on."""
    return Line(source, match.string.count("\n", 0, match.start()) + 1, match[0])


def text_from(text: str, start: int) -> str:
    """The text from `start` on. The lines above are emptied, so the rest keep their numbers."""
    return "\n" * text.count("\n", 0, start) + text[start:]


def passed_over(text: str, used: list[tuple[int, float]]) -> str | None:
    """A note on the lines of numbers that lie outside these spans of lines, if there are any."""
    if any(first <= 1 and last == math.inf for first, last in used):
        return None
    taken = {number for first, last in used for number in range(first, int(last) + 1)}
    lines = enumerate(text.split("\n"), 1)
    numbers = [str(at) for at, line in lines if at not in taken and _NUMBERS.fullmatch(line)]
    if len(numbers) < 2:
        return f"The numbers on line {numbers[0]} were passed over." if numbers else None
    *some, last = numbers if len(numbers) < 7 else [*numbers[:5], f"{len(numbers) - 5:,} more"]
    return f"The numbers on lines {', '.join(some)} and {last} were passed over."


def _is_title_of_numbers(text: str) -> bool:
    """It starts with a word and has no two numbers in a row.

    So neither a mistyped first row nor a labelled one passes for a title.
    """
    words = re.match(r"\W*[^\W\d_]{3}", text) or re.match(r"\W*[^\W\d_]+\W+[^\W\d_]{3}", text)
    return bool(words) and not _NOT_A_TITLE.search(text)


def without_title(
    lines: list[Line], is_title: Callable[[str], bool] = _is_title_of_numbers
) -> list[Line]:
    """Drop up to three lines of title, but never the last line."""
    first = 0
    while first < min(len(lines) - 1, 3) and is_title(lines[first].text):
        first += 1
    return lines[first:]
