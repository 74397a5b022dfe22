"""The `.param` files of CSPLib's problems 79 (completion) and 80 (blocked queens).

`init` counts rows and columns from 0 and `blocks` from 1, as they do there.
"""

import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

from knightboard.problems.queens.problem import MAX_N, Queens
from knightboard.problems.squares import Square
from knightboard.support.errors import InputError
from knightboard.support.lines import Line, each_line
from knightboard.support.values import brief

_FIRST = {"init": 0, "blocks": 1}
_STATEMENT = re.compile(r"\bletting\b|^\W*(n|init|blocks)\W*=", re.IGNORECASE | re.MULTILINE)
_LANGUAGE = re.compile(r"\W*language\W+essence", re.IGNORECASE)
_TITLE = re.compile(r"(?!.*\b(letting|be|init|blocks)\b)(?=.*[^\W\d_]{3})[^=\[\]]*", re.IGNORECASE)
_INDEX_RANGE = re.compile(r";\s*int\s*\([0-9. ]*\)", re.IGNORECASE)
_TOKEN = re.compile(r"[\[\]=]|[^\s,;\"'\[\]=]+")


class _Token(NamedTuple):
    text: str
    line: Line


def is_param(text: str) -> bool:
    if "=" not in text and "letting" not in text.lower():
        return False
    return any(_STATEMENT.search(line.text) for line in _lines(text, ""))


def read_param(text: str, source: str, piece: str) -> Queens:
    n: int | None = None
    lists: dict[str, list[tuple[Square, Line]]] = {}
    tokens = _tokens(text, source)
    for token in tokens:
        if not token.text:
            break
        name = next(tokens) if token.text == "letting" else token
        if name.text != "n" and name.text not in _FIRST:
            raise _expected("`letting` and then n, init or blocks", name)
        if name.text in lists or (name.text == "n" and n is not None):
            raise name.line.error(f"{name.text} is given twice; keep one")
        if (sign := next(tokens)).text not in ("=", "be"):
            raise _expected(f"= after {name.text}", sign)
        if name.text in _FIRST:
            lists[name.text] = _pairs(tokens)
        elif not 1 <= (n := _number(next(tokens))) <= MAX_N:
            raise name.line.error(f"n must be from 1 to {MAX_N:,}, not {n}")
    if n is None:
        raise InputError(f"{source}: gives no size; add a line such as `letting n = 8`")
    placed, blocked = (_on_board(lists.get(name, []), name, n) for name in _FIRST)
    return Queens(n, piece=piece, placed=placed, blocked=blocked)


def write_param(problem: Queens) -> str:
    lines = [f"letting n = {problem.n}"]
    for (name, first), squares in zip(
        _FIRST.items(), (problem.placed, problem.blocked), strict=True
    ):
        if squares:
            lines.append(f"letting {name} = {[[row + first, col + first] for row, col in squares]}")
    return "\n".join(lines) + "\n"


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
