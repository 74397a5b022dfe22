"""One run of a local search: its position, its counts, and the loop around its kernel."""

from collections.abc import Callable, Sequence

import numpy as np

from knightboard.heuristics.queens import position
from knightboard.heuristics.queens.tally import (
    CONFLICTS,
    EVALUATIONS,
    LOGGED,
    OWN,
    PAUSED,
    SIZE,
    STEPS,
    UNTIL,
)
from knightboard.kernels import rng
from knightboard.problems.budget import Run, TracePoint
from knightboard.problems.packed import as_sequence
from knightboard.problems.queens.problem import Queens, leaps
from knightboard.problems.results import Answer
from knightboard.problems.steps import ENDLESS

_LOG = 4096


class LocalSearch:
    """The placed pieces must not attack each other, and each row needs an open square."""

    def __init__(self, problem: Queens, run: Run) -> None:
        self.position = position.empty(problem.n, leaps(problem), problem.placed, problem.blocked)
        self.state = rng.state(run.seed)
        self.tally = np.zeros(SIZE, np.int64)
        self.log = np.empty(0 if run.trace is None else _LOG, np.int64)
        self.restarts = 0
        self._run = run

    def begin(self, conflicts: int) -> None:
        """Start an attempt from a position with this cost."""
        self.tally[OWN:] = 0
        self.tally[CONFLICTS] = conflicts
        self.stand()

    def stand(self) -> None:
        """Report the position that an attempt starts from."""
        self.note([int(self.tally[CONFLICTS])])
        self._run.budget.steps.begin(self._read)

    def _read(self) -> tuple[Sequence[int], int]:
        return as_sequence(self.position.columns.copy()), int(self.tally[CONFLICTS])

    def go(self, advance: Callable[[], int]) -> int:
        """Call a kernel until it has an outcome. `PAUSED` means that the budget ran out."""
        steps = self._run.budget.steps
        while True:
            before = int(self.tally[STEPS])
            self.tally[UNTIL] = before + steps.allow(len(self.log) or ENDLESS)
            outcome = advance()
            if count := int(self.tally[STEPS]) - before:
                steps.took(count, "move", self._read)
            if len(self.log):
                self.note(self.log[: self.tally[LOGGED]].tolist())
                self.tally[LOGGED] = 0
            if outcome != PAUSED or self._run.budget.expired():
                return outcome

    def note(self, costs: list[int]) -> None:
        if self._run.trace is not None:
            now = self._run.budget.elapsed()
            self._run.trace.extend([TracePoint(now, cost, None) for cost in costs])

    def answer(self, failure: str, *, is_full: bool = True) -> Answer:
        """The solution, or else why there is none. A board with empty rows has no cost yet."""
        counts = self.tally.tolist()
        stats = {
            "steps": counts[STEPS],
            "evaluations": counts[EVALUATIONS],
            "restarts": self.restarts,
        }
        if is_full:
            stats["conflicts"] = counts[CONFLICTS]
            if counts[CONFLICTS] == 0:
                return Answer(self.position.columns, stats=stats)
        budget = self._run.budget
        if not is_full:
            budget.steps.read = None  # the time ran out while it laid a start
        return Answer(reason=budget.why_stopped() if budget.expired() else failure, stats=stats)
