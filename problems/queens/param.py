"""The `.param` files of CSPLib's problems 79 (completion, diagonals) and 80 (blocked queens).

`init` counts rows and columns from 0 and `blocks` from 1, as they do there.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from typing import Any, NamedTuple

from knightboard.problems.squares import Square
from knightboard.support.errors import InputError
from knightboard.support.lines import Line, each_line
from knightboard.support.values import brief, whole

MAX_N = 100_000_000
MAX_EXCLUDED = 2_000_000  # squares

_FIRST = {"init": 0, "blocks": 1}
_COUNTS, _LISTS = ("n", "numdiags"), (*_FIRST, "diags")
_STATEMENT = re.compile(r"\bletting\b|^\W*(n|init|blocks|diags)\W*=", re.IGNORECASE | re.MULTILINE)
_LANGUAGE = re.compile(r"\W*language\W+essence", re.IGNORECASE)
_TITLE = re.compile(
    r"(?!.*\b(letting|be|init|blocks|diags)\b)(?=.*[^\W\d_]{3})[^=\[\]]*", re.IGNORECASE
)
_INDEX_RANGE = re.compile(r";\s*int\s*\([0-9. ]*\)", re.IGNORECASE)
_TOKEN = re.compile(r"[\[\]=]|[^\s,;\"'\[\]=]+")


class _Token(NamedTuple):
    text: str
    line: Line


def is_param(text: str) -> bool:
    if "=" not in text and "letting" not in text.lower():
        return False
    return any(_STATEMENT.search(line.text) for line in _lines(text, ""))


def read_param(text: str, source: str, diagonals: object = None) -> dict[str, Any]:
    """The problem's arguments. Of `diags`, the first `diagonals` are excluded; by default all."""
    counts: dict[str, int] = {}
    lists: dict[str, list[tuple[Square, Line]]] = {}
    tokens = _tokens(text, source)
    for token in tokens:
        if not token.text:
            break
        name = next(tokens) if token.text == "letting" else token
        if name.text not in _COUNTS + _LISTS:
            raise _expected("`letting` and then n, init, blocks, numdiags or diags", name)
        if name.text in lists or name.text in counts:
            raise name.line.error(f"{name.text} is given twice; keep one")
        if (sign := next(tokens)).text not in ("=", "be"):
            raise _expected(f"= after {name.text}", sign)
        if name.text in _LISTS:
            lists[name.text] = _pairs(tokens)
        else:
            counts[name.text] = _number(next(tokens))
        if name.text == "n" and not 1 <= counts["n"] <= MAX_N:
            raise name.line.error(f"n must be from 1 to {MAX_N:,}, not {counts['n']}")
    if "n" not in counts:
        raise InputError(f"{source}: gives no size; add a line such as `letting n = 8`")
    n, listed = counts["n"], lists.get("diags", [])
    if counts.get("numdiags", len(listed)) != len(listed):
        raise InputError(f"{source}: numdiags is {counts['numdiags']}, but diags has {len(listed)}")
    if diagonals is not None:
        listed = listed[: whole(diagonals, f"{source}: the number of diagonals", 0, len(listed))]
    placed, blocked = (_on_board(lists.get(name, []), name, n) for name in _FIRST)
    return {"n": n, "placed": placed, "blocked": blocked + _excluded(listed, n)}


def write_param(n: int, placed: Sequence[Square], blocked: Sequence[Square]) -> str:
    lines = [f"letting n = {n}"]
    for (name, first), squares in zip(_FIRST.items(), (placed, blocked), strict=True):
        if squares:
            lines.append(f"letting {name} = {[[row + first, col + first] for row, col in squares]}")
    return "\n".join(lines) + "\n"


def _excluded(diagonals: list[tuple[Square, Line]], n: int) -> list[Square]:
    """The squares of each [d, 1], where row + column = d, and of [d, 0], its mirror image."""
    squares: list[Square] = []
    for (number, is_sum), line in diagonals:
        if is_sum not in (0, 1) or not 0 <= number <= 2 * n - 2:
            fix = f"write [d, 0] or [d, 1], with d from 0 to {2 * n - 2}"
            raise line.error(f"[{number}, {is_sum}] is no diagonal; {fix}")
        rows = range(max(number - n + 1, 0), min(number + 1, n))
        if len(squares) + len(rows) > MAX_EXCLUDED:
            raise line.error(f"the diagonals block over {MAX_EXCLUDED:,} squares; exclude fewer")
        squares += ((row, number - row if is_sum else row - number + n - 1) for row in rows)
    return squares


def _lines(text: str, source: str) -> Iterator[Line]:
    lines = each_line(re.sub(r"\$.*", "", text), source)
    return (line for line in lines if not _LANGUAGE.match(line.text))


def _tokens(text: str, source: str) -> Iterator[_Token]:
    """The words, numbers and brackets of a file, and then empty tokens without end."""
    line = Line(source, 1, "")
    # A statement is words too, and a mistyped one must not pass for a title.
    for line in dropwhile(lambda x: _TITLE.fullmatch(x.text), _lines(text, source)):
        for word in _TOKEN.finditer(_INDEX_RANGE.sub("", line.text)):
            yield _Token(word[0].lower(), line)
    while True:
        yield _Token("", line)


def _pairs(tokens: Iterator[_Token]) -> list[tuple[Square, Line]]:
    if (token := next(tokens)).text != "[":
        raise _expected("a list such as [[1, 2], [3, 4]]", token)
    pairs = []
    while (token := next(tokens)).text == "[":
        pairs.append(((_number(next(tokens)), _number(next(tokens))), token.line))
        if (token := next(tokens)).text != "]":
            raise _expected("] after a row and a column", token)
    if token.text != "]":
        raise _expected("a square such as [1, 2], or the ] that ends the list", token)
    return pairs


def _number(token: _Token) -> int:
    if not token.text:
        raise _expected("a whole number", token)
    return token.line.integer(token.text)


def _expected(what: str, token: _Token) -> InputError:
    found = brief(token.text) if token.text else "the end of the file"
    return token.line.error(f"expected {what}, not {found}")


def _on_board(pairs: list[tuple[Square, Line]], name: str, n: int) -> list[Square]:
    first = _FIRST[name]
    for (row, column), line in pairs:
        if not (first <= row < n + first and first <= column < n + first):
            raise line.error(
                f"[{row}, {column}] is off the board: in `{name}`, rows and columns run from "
                f"{first} to {n - 1 + first}"
            )
    return [(row - first, column - first) for (row, column), _ in pairs]
