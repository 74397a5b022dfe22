"""One run: what a worker is asked, and the row that it becomes."""

from dataclasses import dataclass
from typing import Any, Literal, TypedDict, get_args

from knightboard.problems.base import Problem
from knightboard.problems.results import Status
from knightboard.support.stored import FORMAT

MEGABYTE = 2**20

Outcome = Literal["ok", "invalid", "contradicted", "timeout", "memory", "crashed"]
OUTCOMES = get_args(Outcome)


class Row(TypedDict, total=False):
    """A finished run, as a line of runs.jsonl holds it."""

    format: int
    solver: str
    seed: int
    reason: str | None
    seconds: float
    stats: dict[str, Any]
    outcome: Outcome
    message: str | None  # what went wrong, unless the outcome is "ok"
    time_limit: float | None
    # Only from solving. A run that gave no answer has the status "unknown".
    status: Status
    objective: float | None
    bound: float | None
    solution: Any
    trace: list[list[Any]]  # [seconds, objective, bound], where the solver reported any
    # Only from counting.
    count: int
    complete: bool
    unique: bool
    # Added by the comparison that stores it.
    instance: str
    memory_limit: float | None
    threads: int
    max_steps: int  # only if there was such a limit
    seeded: bool
    key: str  # a hash of all that must match, besides the seed, for the run to be reused
    # Only from a probe, with `seeded`.
    fingerprint: str
    options: dict[str, Any]


@dataclass(frozen=True)
class Task:
    problem: Problem
    solver: Any  # as `solve` takes it
    seed: int = 0
    time_limit: float | None = None
    memory_limit: float | None = None  # megabytes, beyond what the warm worker already holds
    threads: int = 1
    count: bool = False
    unique: bool = False
    probe: bool = False  # only load a user's solver; the row gains `seeded` and `fingerprint`
    max_steps: int | None = None
    tag: Any = None  # the caller's own; it comes back with the task


def empty_row(task: Task, label: str, outcome: Outcome, message: str | None, seconds: float) -> Row:
    """The row of a run that gave no answer."""
    answer: Row = {"status": "unknown", "objective": None, "bound": None, "solution": None}
    if task.count:
        answer = {"count": 0, "complete": False, "unique": task.unique}
    return {
        "format": FORMAT,
        "solver": label,
        "seed": task.seed,
        **answer,
        "reason": None,
        "seconds": seconds,
        "stats": {},
        "outcome": outcome,
        "message": message,
        "time_limit": task.time_limit,
    }


def overran(task: Task, label: str, seconds: float) -> Row:
    message = f"{label} ran past its time limit of {task.time_limit:g} s"
    return empty_row(task, label, "timeout", message, seconds)


def outgrew(task: Task, label: str, seconds: float) -> Row:
    limit = task.memory_limit
    what = "ran out of memory" if limit is None else f"needed more than its {limit:,.0f} MB"
    return empty_row(task, label, "memory", f"{label} {what}", seconds)
