"""Squares: `(row, column)` from the top left, and the ways to write one."""

import re
from collections.abc import Callable, Iterable, Mapping, Set
from typing import Any

from knightboard.support.errors import InputError
from knightboard.support.values import as_integer, brief

Square = tuple[int, int]
Shape = tuple[int, int]
Relocate = Callable[[Square], Square | None]  # to a changed board; None if the square is gone
SquareLike = Iterable[Any]  # a pair of whole numbers, or text that `parse_square` reads

_NUMBER = r"([+-]?[0-9]{1,18})"
_PAIR = re.compile(rf"[(\[]?\s*{_NUMBER}\s*[,;\s]\s*{_NUMBER}\s*[)\]]?")
_NAMED = re.compile(rf"\(?\s*([xy])\s*=\s*{_NUMBER}\s*[,;\s]\s*([xy])\s*=\s*{_NUMBER}\s*\)?")
_CHESS = re.compile(r"([a-z])([0-9]{1,9})")
_SIZE = re.compile(r"([+-]?[0-9]{1,30})(?:\s*[x\u00d7]\s*([+-]?[0-9]{1,30}))?")


def parse_square(text: str, rows: int) -> Square | None:
    """The square written as `3,5`, `x=5,y=3` or `f5`, on a board of `rows` rows; else None."""
    text = text.strip().lower()
    if match := _PAIR.fullmatch(text):
        return int(match[1]), int(match[2])
    if (match := _NAMED.fullmatch(text)) and match[1] != match[3]:
        named = {match[1]: int(match[2]), match[3]: int(match[4])}
        return named["y"], named["x"]
    if match := _CHESS.fullmatch(text):
        return rows - int(match[2]), ord(match[1]) - ord("a")
    return None


def parse_size(text: str) -> Shape | None:
    """The shape written as `8` or `5x6`, or None if `text` is something else, such as a file."""
    match = _SIZE.fullmatch(text.strip().lower())
    return (int(match[1]), int(match[2] or match[1])) if match else None


def as_pair(value: object) -> Square | None:
    """`value` as two ints if it is an ordered pair of whole numbers, otherwise None."""
    if isinstance(value, str | bytes | Set | Mapping):
        return None
    try:
        first, second = value  # type: ignore[misc]
    except (TypeError, ValueError):
        return None
    row, column = as_integer(first), as_integer(second)  # type: ignore[has-type]
    return None if row is None or column is None else (row, column)


def as_square(value: object, name: str, shape: Shape) -> Square:
    """`value` as a square that lies on a board of this shape."""
    square = parse_square(value, shape[0]) if isinstance(value, str) else as_pair(value)
    if square is None:
        raise InputError(
            f"{name} must be a square such as 3,5 (row, column), x=5,y=3 or f5, not {brief(value)}"
        )
    if not (0 <= square[0] < shape[0] and 0 <= square[1] < shape[1]):
        name = f"{name} {value} =" if isinstance(value, str) and value[:1].isalpha() else name
        raise InputError(
            f"{name} ({brief(square[0])}, {brief(square[1])}) is off the {shape[0]}x{shape[1]} "
            f"board: rows run from 0 to {shape[0] - 1} and columns from 0 to {shape[1] - 1}"
        )
    return square


def as_square_set(given: Any, name: str, each: str, shape: Shape) -> tuple[Square, ...]:
    """Squares in reading order, each once, so that equal problems compare equal."""
    try:
        items = None if isinstance(given, str | bytes | Mapping) else list(given)
    except TypeError:
        items = None
    if items is None or as_pair(items):
        raise InputError(f"{name} must be a list of squares such as [(3, 5)], not {brief(given)}")
    return tuple(sorted({as_square(item, each, shape) for item in items}))


def named_squares(settings: dict[str, Any]) -> dict[str, Any]:
    """The settings `placed` and `blocked` that were given. "none" stands for no squares."""
    given = {name: value for name, value in settings.items() if name in ("placed", "blocked")}
    for name, value in given.items():
        items = value if isinstance(value, list | tuple) else [value]
        if all(isinstance(item, str) and item.lower() == "none" for item in items):
            given[name] = ()
        elif isinstance(value, str) or not isinstance(value, Iterable):
            raise InputError(f"{name} must be a list of squares, or none, not {brief(value)}")
        else:
            given[name] = list(value)
    return given


def least_board(square: Any) -> int:
    """The least n whose board has this square. Chess notation counts rows from the bottom."""
    for n in range(1, 1000):
        try:
            as_square(square, "a square", (n, n))
        except InputError:
            continue
        return n
    return 1
