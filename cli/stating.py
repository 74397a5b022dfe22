"""From the flags that state constraints and objectives to their text form."""

import re
from collections.abc import Mapping
from typing import Any

from knightboard.problems.terms.blame import flagged, misstated
from knightboard.problems.terms.source import is_file_name
from knightboard.support.errors import InputError

_SQUARE = re.compile(
    r"""[xy]\s*=\s*[+-]?\d+\s*[,;\s]\s*[xy]\s*=\s*[+-]?\d+ | [a-z]\d+
      | [+-]?\d{1,18}\s*,\s*[+-]?\d{1,18}(?!\d) | [+-]?\d{1,18}[;\s]+[+-]?\d{1,18}(?!\d)""",
    re.VERBOSE | re.IGNORECASE,
)
_BETWEEN = re.compile(r"""[][(),;'"\s]*""")
_HOW = "write a square as 3,5 (row, column), x=5,y=3 or f5"


def stated_settings(flags: Mapping[str, Any]) -> dict[str, Any]:
    """The settings `where`, `minimize` and `maximize`, as far as flags give them."""
    where = [_visit(flags["visit"], bool(flags.get("in_order")))] if flags.get("visit") else []
    if flags.get("in_order") and not where:
        raise InputError("--in-order orders the squares of --visit; give some, or leave it out")
    where += map(_avoid, flags.get("avoid") or ())
    where += [flagged("--symmetric", x, f"Symmetric({x!r})") for x in flags.get("symmetric") or ()]
    where += ["NoRevisit()"] * bool(flags.get("no_revisit"))
    where += [flagged("--where", text) for text in flags.get("where") or ()]
    goals = [(key, flags[key]) for key in ("minimize", "maximize") if flags.get(key) is not None]
    if len(goals) > 1:
        raise InputError("a problem has one objective; give --minimize or --maximize, not both")
    settings: dict[str, Any] = {key: flagged(f"--{key}", text) for key, text in goals}
    return settings | ({"where": where} if where else {})


def _squares(text: str) -> list[str]:
    """The squares of a list in any notation; none, unless it holds nothing else."""
    squares, at = [], 0
    while (at := _BETWEEN.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        if not (square := _SQUARE.match(text, at)):
            return []
        squares.append(square[0].lower())
        at = square.end()
    return squares


def _visit(typed: list[str], is_ordered: bool) -> str:
    words: list[str] = []
    for text in typed:
        if not (squares := _squares(text)):
            raise misstated(flagged("--visit", text), _HOW)
        words += map(repr, squares)
    words += ["ordered=True"] * is_ordered
    return flagged("--visit", " ".join(typed), f"Visit({', '.join(words)})")


def _avoid(typed: str) -> str:
    region: str | list[str] = typed
    if squares := _squares(typed):
        region = squares if len(squares) > 1 else squares[0]
    elif re.match(r"\W*\d+\s*[,;.\s]", typed) and not is_file_name(typed):
        raise misstated(flagged("--avoid", typed), f"{_HOW}, and a list as '3,5 4,4'")
    elif not is_file_name(typed):
        region = re.sub(r"""[,;'"\s]""", "", typed).upper()
    return flagged("--avoid", typed, f"Avoid({region!r})")
