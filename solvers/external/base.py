"""What a user's functions and programs have in common."""

from abc import ABC, abstractmethod
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.budget import Run
from knightboard.problems.reading.notations import Notation
from knightboard.problems.results import Answer
from knightboard.support.errors import SolverError


class SolverCrash(SolverError):
    """A user's solver raised an exception, or its process ended badly."""


def leeway(time_limit: float) -> float:
    """How long after its time limit a solver may still hand in its answer."""
    return min(max(time_limit / 2, 0.25), 0.9)


class OwnSolver(ABC):
    """A solver that is not in the catalogue. It can be pickled until it is loaded."""

    label: str  # its name in results and tables
    folder: str  # where its relative names start
    in_process = True  # its code runs in the calling process, and may leave marks there
    notation: Notation | None = None  # how it writes a solution; None leaves that to the text

    @abstractmethod
    def __call__(self, problem: Problem, run: Run) -> Answer:
        """Its claim, unchecked."""

    @abstractmethod
    def seeded(self) -> bool:
        """Whether it is told the seed."""

    @abstractmethod
    def fingerprint(self) -> str:
        """A hash that changes when its code does."""

    def method(self) -> str:
        """Its name without its options."""
        return self.label

    def options(self) -> dict[str, Any]:
        """The value of each of its options, given or not. It may have to be loaded for this."""
        return {}

    def load(self) -> None:  # noqa: B027 (a program has nothing to load)
        """Import its code, or raise `InputError`."""

    def refusal(self, problem: Problem) -> str | None:
        """Why it cannot be given this problem; None if it can."""
        return None
