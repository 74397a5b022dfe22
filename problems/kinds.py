"""Every kind of problem, by name. A kind is imported when it is first asked for."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

from knightboard.support.clock import off_clock
from knightboard.support.errors import InputError
from knightboard.support.stored import require_format
from knightboard.support.values import brief, choice

if TYPE_CHECKING:
    from knightboard.problems.base import Problem
    from knightboard.problems.kind import Kind

# The kinds that a command, a suite or a stored file can name. A user's state space is code, so the
# kind `space` exists only in Python.
KINDS = ("path", "longest", "tour", "queens", "amazes", "pack", "cover", "klondike")


@cache
@off_clock()
def _kind(name: str) -> Kind[Any] | None:
    match name:
        case "path" | "longest":
            from knightboard.problems.routes.kind import LONGEST, PATH

            return PATH if name == "path" else LONGEST
        case "tour":
            from knightboard.problems.tours.kind import TOUR

            return TOUR
        case "queens" | "amazes":
            from knightboard.problems.queens.kind import AMAZES, QUEENS

            return QUEENS if name == "queens" else AMAZES
        case "pack" | "cover":
            from knightboard.problems.placements.kind import COVER, PACK

            return PACK if name == "pack" else COVER
        case "klondike":
            from knightboard.problems.klondike.kind import KLONDIKE

            return KLONDIKE
        case "space":
            from knightboard.problems.spaces.kind import SPACE

            return SPACE
    return None


def kind_named(name: object) -> Kind[Any]:
    kind = _kind(choice(name, "kind of problem", KINDS))
    assert kind is not None
    return kind


def kind_of(problem: object) -> Kind[Any]:
    name = getattr(problem, "kind", "")
    kind = _kind(name) if isinstance(name, str) else None
    if kind is None or isinstance(problem, type):
        raise InputError(f"expected a problem, such as ShortestPath(board), not {brief(problem)}")
    return kind


def problem_from_dict(data: Any) -> Problem:
    """The problem that `to_dict` stored, of whichever kind."""
    if not isinstance(data, Mapping) or "kind" not in data:
        raise InputError(f"a problem needs the key 'kind'; found {brief(data)}")
    if "format" in data:
        require_format(data, "the problem")
    target = kind_named(data["kind"]).problem
    if (name := data["kind"].strip().lower()) != target.kind:
        raise InputError(f"a problem of {name} is stored with the kind {target.kind!r}; write that")
    problem: Problem = target.from_dict(data)
    return problem


def require_settings(name: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that were given (not None), once they are known to suit this kind."""
    given = {key: value for key, value in settings.items() if value is not None}
    known = kind_named(name).settings
    for key in given:
        if key not in known:
            raise InputError(f"{name} has no setting {brief(key)}; it has {', '.join(known)}")
    return given
