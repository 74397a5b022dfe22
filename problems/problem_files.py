"""The problem that a command's argument names, be it a stored problem or result."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.kind import Kind
from knightboard.problems.kinds import kind_named, problem_from_dict, require_settings
from knightboard.problems.terms.kind import SETTINGS
from knightboard.problems.terms.problem import Modelled, with_settings
from knightboard.support.errors import InputError
from knightboard.support.files import read_text
from knightboard.support.stored import parse_json, require_format


def _stored_problem(kind: Kind[Any], path: str, settings: Mapping[str, Any]) -> Problem | None:
    """The problem in a `.json` file of ours; None for any other file, which the kind reads.

    Settings may add constraints to it, and replace its objective.
    """
    if not path.lower().endswith(".json"):
        return None
    data = parse_json(read_text(path), path)
    if not isinstance(data, dict) or not data.keys() & {"format", "kind"}:
        return None
    if "format" in data:
        require_format(data, path)
    try:
        problem = problem_from_dict(data.get("problem", data))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if not kind.holds(problem):
        raise InputError(f"{path}: holds a problem of kind {problem.kind}; use that command")
    if others := [key for key in settings if key not in SETTINGS]:
        raise InputError(f"{path}: holds a whole problem; set {', '.join(others)} in the file")
    return (
        with_settings(problem, dict(settings), Path()) if isinstance(problem, Modelled) else problem
    )


def load_problem(name: str, instance: str, settings: Mapping[str, Any]) -> Problem:
    """The problem of kind `name` that a size, a number, a file or a stored problem names."""
    kind, given = kind_named(name), require_settings(name, settings)
    return _stored_problem(kind, instance, given) or kind.load(instance, **given)
