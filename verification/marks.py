"""What grading finds out about one program."""

from dataclasses import dataclass, field
from typing import Any

from knightboard.problems.base import Problem
from knightboard.verification.crosschecking import Trial


@dataclass(frozen=True)
class Mistake:
    """One distinct fault, on the smallest instance that was found to have it."""

    fault: str  # as `verify` names it, or "unreadable"
    reason: str
    problem: Problem
    count: int  # of the cases that failed so
    corner: str | None  # such as "same-ends", if only such cases did
    explained: bool  # it is no fault under the program's reading of the rules
    solution: Any  # the program's, as we write it
    expected: Any  # a right one
    output: str = field(repr=False)  # what the program printed
    _trial: Trial = field(repr=False, compare=False)


@dataclass(frozen=True)
class Mark:
    name: str
    passed: int = 0
    total: int = 0
    corner_passed: int = 0  # these two are part of those two
    corner_total: int = 0
    unsolved: int = 0  # the runs on which a heuristic fell short
    notation: frozenset[str] = frozenset()
    reading: dict[str, Any] | None = None
    faults: list[Mistake] = field(default_factory=list, repr=False)
    notes: list[str] = field(default_factory=list, repr=False)  # sentences for its author
    error: str | None = None  # why it could not be run at all
    _if: str = field(default="", repr=False)  # the reading, as "right on all 60 if lava costs 4"

    @property
    def rate(self) -> float:
        return self.passed / self.total if self.total else 0.0
