"""Reading a solution from a file, from a stored result, or from all that a command printed."""

import re
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.kinds import kind_of
from knightboard.support.errors import InputError
from knightboard.support.lines import text_from
from knightboard.support.stored import parse_json, require_format

# Commands print this line above the solution, so that their whole output can be checked.
HEADING = "Solution:"

_HEADING = re.compile(rf"^{HEADING}[ \t]*$", re.MULTILINE | re.IGNORECASE)


def read_solution(problem: Problem, text: str, source: str) -> Any:
    """The solution in `text`, unjudged."""
    if match := _HEADING.search(text):
        text = text_from(text, match.end())
    opening = text.lstrip()[:1]
    if opening == "{":
        return _from_result(parse_json(text, source), source)
    if opening == "[":
        try:
            return parse_json(text, source)
        except InputError:
            if "[" * 50 in text:
                raise
            # Brackets also open forms that are not JSON, such as [(0, 0), (1, 2)].
    return kind_of(problem).read_solution(problem, text, source)


def _from_result(data: dict[str, Any], source: str) -> Any:
    if "format" in data:
        require_format(data, source)
    if data.get("solution") is None:
        raise InputError(f"{source}: holds no solution to check")
    return data["solution"]
