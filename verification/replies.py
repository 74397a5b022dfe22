"""What a solver said about one problem, kept so that it can be judged in any notation."""

import re
from collections.abc import Callable, Sized
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.budget import Run
from knightboard.problems.judge import conclude
from knightboard.problems.kinds import kind_of
from knightboard.problems.reading.blocks import Block, whole_text
from knightboard.problems.reading.notations import NO_START, Notation
from knightboard.problems.results import Answer
from knightboard.problems.solution_files import find_blocks, is_object, says_none, settle
from knightboard.problems.squares import as_pair
from knightboard.solvers.external.process import ending
from knightboard.support.errors import InputError, SolverError
from knightboard.support.stored import parse_json, plain
from knightboard.workers.task import Row

UNREADABLE = "unreadable"

_SOURCE = "its output"
_CLAIMS = ("status", "bound", "reason")
_COST = re.compile(r"(?i)\bcost[\"'\s:=]{1,4}(?:(?:is|of)[\s:]{1,3})?(\d{1,18})(?!\d|\.0*[1-9])")
_EMPTY_LIST = re.compile(r"(?m)^(?:[^\W\d][\w ]{0,40}[:=] *)?(?:\[ *\]|\( *\)) *$")
# A label with nothing after it, as against a prompt such as "Enter start:".
_BARE_LABEL = re.compile(
    r"(?i)(?:(?!enter|input|type|give)[\w ]{0,30}"
    r"(?:route|path|tour|solution|moves|steps|squares|result|answer)[\w ]{0,20}[:=])?"
)
# Standard error also carries "No such file" and the like, so a denial there must name its subject.
_DENIED = re.compile(r"\bno\W(?:\w+ )?(?:route|path|solution|tour)|unreachable|impossible", re.I)


@dataclass(frozen=True)
class Reply:
    run: Row  # as the worker saw it
    output: str = ""  # what it printed
    blocks: list[Block] = field(default_factory=list)
    claims: dict[str, Any] = field(default_factory=dict)
    denies: bool = False  # unless a block is valid, it says that no solution exists
    is_empty: bool = False  # an empty list, which without its start is a whole route
    cost: int | None = None  # the objective that it states
    failure: tuple[str, str] | None = None  # the outcome and the message, if nothing can be read

    @property
    def is_silent(self) -> bool:
        return self.is_empty and "printed" in self.run["stats"] and not self.output.strip()


def heard(problem: Problem, run: Row) -> Reply:
    """The reply in the row of a `recording` solver, or of a built-in one."""
    stats = run["stats"]
    if run["outcome"] != "ok":
        return Reply(run, failure=(run["outcome"], run["message"] or ""))
    if "printed" in stats:
        return _printed(problem, run, stats["printed"], stats["code"], stats["complaint"])
    if "returned" in stats:
        return _returned(Reply(run), stats["returned"])
    return Reply(run, "", _as_blocks(run["solution"]), {x: run.get(x) for x in _CLAIMS})


def _as_blocks(solution: Any) -> list[Block]:
    return [] if solution is None else [whole_text(_SOURCE, solution)]


def _returned(reply: Reply, answer: dict[str, Any]) -> Reply:
    solution, claims = answer.get("solution"), {x: answer.get(x) for x in _CLAIMS}
    if solution is False or solution in (None, -1, []):
        return replace(reply, claims=claims, denies=True, is_empty=solution == [])
    return replace(reply, blocks=_as_blocks(solution), claims=claims)


def _printed(problem: Problem, run: Row, text: str, code: int, complaint: str) -> Reply:
    costs = set(_COST.findall(text))
    reply = Reply(run, text, cost=int(costs.pop()) if len(costs) == 1 else None)
    try:
        reply = _from_object(reply) if is_object(text) else _from_text(problem, reply)
    except InputError as error:
        reply = replace(reply, failure=(UNREADABLE, f"{run['solver']} gave no answer: {error}"))
    # Many programs say "none exists" with an exit code, and some on standard error.
    is_meant = _DENIED.search(complaint) if complaint else text.strip()
    if code > 0 and reply.denies and is_meant:
        return replace(reply, blocks=[], is_empty=False)
    if code:
        message = f"{run['solver']} {ending(code)}" + (complaint and f": {complaint}")
        return Reply(run, text, failure=("crashed", message))
    return reply


def _from_object(reply: Reply) -> Reply:
    """Our own JSON, or any object that holds one list, under whatever key."""
    data = parse_json(reply.output, _SOURCE)
    if not data:
        return reply
    if "solution" in data or data.keys() <= {*_CLAIMS, "stats"}:
        return _returned(reply, data)
    lists = [value for value in data.values() if isinstance(value, list)]
    routes = [x for x in lists if not as_pair(x)]  # "start" and "end" may stand beside the answer
    lists = routes if len(lists) > 1 or {"start", "end"} & data.keys() else lists
    is_null = any(x is None and key not in ("error", "message") for key, x in data.items())
    if len(lists) > 1 or not (lists or is_null or says_none(reply.output)):
        raise InputError('its JSON must hold one list; give that the key "solution"')
    return _returned(reply, {"solution": lists[0] if lists else None})


def _from_text(problem: Problem, reply: Reply) -> Reply:
    text = reply.output
    is_empty, denies = bool(_EMPTY_LIST.search(text)), says_none(text)
    try:
        blocks = find_blocks(problem, text, _SOURCE)
    except InputError:
        is_empty = is_empty or bool(_BARE_LABEL.fullmatch(text.rstrip().rpartition("\n")[2]))
        if denies or is_empty:
            return replace(reply, denies=True, is_empty=is_empty)
        raise
    # "No route from (0, 0) to (1, 1)" holds squares, but more than two are meant as an answer.
    if any(isinstance(x.solution, Sized) and len(x.solution) > 2 for x in blocks):
        return replace(reply, blocks=blocks)
    return replace(reply, blocks=blocks, denies=denies, is_empty=is_empty)


def unheard(reply: Reply) -> Reply:
    """Silence is an empty list only from a program that prints its other lists."""
    message = f"{reply.run['solver']} printed nothing"
    return Reply(reply.run, failure=(UNREADABLE, message)) if reply.is_silent else reply


def as_row(
    reply: Reply,
    problem: Problem,
    notation: Notation,
    surcharge: Callable[[Problem, Any], int] | None = None,
) -> Row:
    """The run as it would have been stored, had its answer been read in this notation."""
    label, kind = reply.run["solver"], kind_of(problem)
    row: Any = reply.run | {"status": "unknown", "objective": None, "bound": None, "stats": {}}
    solution, claims, failure = None, dict(reply.claims), reply.failure
    try:
        solution = settle(problem, reply.blocks, notation).solution if reply.blocks else None
    except InputError as error:
        failure = UNREADABLE, f"{label} gave no answer: {error}"
    if failure:
        return row | {"outcome": failure[0], "message": failure[1]}  # type: ignore[no-any-return]
    is_valid = solution is not None and bool(kind.check(problem, solution))
    if not is_valid and reply.is_empty and NO_START in notation:
        with suppress(InputError):
            bare = settle(problem, _as_blocks([]), notation).solution
            solution, is_valid = (bare, True) if kind.check(problem, bare) else (solution, False)
    if not is_valid and reply.denies:
        solution, claims["status"] = None, claims.get("status") or "infeasible"
    if is_valid and surcharge and isinstance(claims.get("bound"), int | float):
        claims["bound"] -= surcharge(problem, kind.tidy(problem, solution))
    try:
        result = conclude(problem, Answer(solution, **claims), label, Run())
    except SolverError as error:
        row |= {"outcome": "invalid", "message": str(error), "solution": solution}
    else:
        row |= {x: plain(getattr(result, x)) for x in ("objective", "solution", *_CLAIMS)}
    return row  # type: ignore[no-any-return]
