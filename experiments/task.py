"""One run: what a worker is asked, and the row that it becomes."""

from dataclasses import dataclass
from typing import Any

from knightboard.experiments.runs import Row
from knightboard.problems.base import Problem
from knightboard.problems.stored import FORMAT

MEGABYTE = 2**20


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
    tag: Any = None  # the caller's own; it comes back with the task


def empty_row(task: Task, label: str, outcome: str, message: str | None, seconds: float) -> Row:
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
