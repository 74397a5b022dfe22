"""A stored problem, or the problem inside a stored result, as a command's argument."""

from collections.abc import Mapping
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.errors import InputError
from knightboard.problems.files import read_text
from knightboard.problems.kinds import Kind
from knightboard.problems.stored import parse_json, require_format


def stored_problem(kind: Kind[Any], path: str, settings: Mapping[str, Any]) -> Problem | None:
    """The problem in a `.json` file of ours; None for any other file, which the kind reads."""
    if not path.lower().endswith(".json"):
        return None
    data = parse_json(read_text(path), path)
    if not isinstance(data, dict) or not data.keys() & {"format", "kind"}:
        return None
    if "format" in data:
        require_format(data, path)
    try:
        problem = Problem.from_dict(data.get("problem", data))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if not kind.holds(problem):
        raise InputError(f"{path}: holds a problem of kind {problem.kind}; use that command")
    if settings:
        raise InputError(f"{path}: holds a whole problem; set {', '.join(settings)} in the file")
    return problem
