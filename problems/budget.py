"""What a solver may spend, and what it is told about the run."""

import copy
import math
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from knightboard.problems.steps import Steps
from knightboard.support.clock import off_clock, thread_clock
from knightboard.support.values import seconds, whole

MAX_SEED = 2**63 - 1
MAX_THREADS = 1024


class OutOfTime(Exception):
    """Raised by `Budget.check`. A solver that lets it through has given up."""


class Budget:
    """Limits on time, nodes, depth and steps. Time counts from when the budget is made."""

    def __init__(
        self,
        time_limit: float | None = None,
        max_nodes: int | None = None,
        max_depth: int | None = None,
        max_steps: int | None = None,
    ) -> None:
        self.time_limit = seconds(time_limit)
        self.max_nodes = None if max_nodes is None else whole(max_nodes, "max_nodes")
        self.max_depth = None if max_depth is None else whole(max_depth, "max_depth")
        self.steps = Steps(None if max_steps is None else whole(max_steps, "max_steps", 1))
        self.restart()

    def restart(self) -> None:
        """Count from now, on the calling thread's clock."""
        self._clock = thread_clock()
        self._start = self._clock.now()

    def elapsed(self) -> float:
        return self._clock.now() - self._start

    def remaining(self) -> float:
        """Seconds left: never negative, and infinite without a limit."""
        return math.inf if self.time_limit is None else max(self.time_limit - self.elapsed(), 0.0)

    def expired(self) -> bool:
        """Whether the time is over, or the steps are."""
        if self.steps.is_spent:
            return True
        return self.time_limit is not None and self.elapsed() >= self.time_limit

    def why_stopped(self) -> str:
        """The reason of a solver that gives up because its budget has `expired`."""
        if self.steps.is_spent:
            return f"stopped by the step limit of {self.steps.limit:,}"
        return "stopped by the time limit"

    def check(self) -> None:
        if self.expired():
            raise OutOfTime

    def uncounted(self) -> "Budget":
        """This budget, for preparatory work that is not among the solver's steps."""
        other = copy.copy(self)
        other.steps = Steps()
        return other

    def part(self, seconds: float) -> "Budget":
        """This budget, but ending `seconds` from now if that is sooner."""
        part = copy.copy(self)
        if seconds < self.remaining():
            part.time_limit = self.elapsed() + seconds
        return part


class TracePoint(NamedTuple):
    """The best objective and bound known after `seconds`."""

    seconds: float
    objective: float | None
    bound: float | None


def _ignore(done: float, total: float) -> None:
    """The progress report of a run that nobody watches."""


@dataclass
class Run:
    """Everything that a solver receives besides its problem and its options."""

    seed: int = 0
    threads: int = 1
    budget: Budget = field(default_factory=Budget)
    trace: list[TracePoint] | None = None  # None unless the caller asked for one
    record: bool = False  # keep the search graph
    exhaust: bool = False  # go on after the first goal
    executor: Executor | None = None  # other machines, for work that splits into parts
    progress: Callable[[float, float], None] = _ignore  # call with (done, total)

    def __post_init__(self) -> None:
        self.seed = whole(self.seed, "the seed", 0, MAX_SEED)
        self.threads = whole(self.threads, "threads", 0, MAX_THREADS) or available_cores()

    def note(self, objective: float | None = None, bound: float | None = None) -> None:
        """Add to the trace, if one is kept. A value that is left out stays as it was."""
        if self.trace is None:
            return
        last = self.trace[-1] if self.trace else TracePoint(0.0, None, None)
        objective = last.objective if objective is None else objective
        bound = last.bound if bound is None else bound
        if (objective, bound) != last[1:]:
            self.trace.append(TracePoint(self.budget.elapsed(), objective, bound))

    def part(self, seconds: float) -> "Run":
        """This run with a share of its time, for one stage of a combined solver."""
        return replace(self, budget=self.budget.part(seconds))


def available_cores() -> int:
    """The cores that this process may use, within its affinity and its container's quota."""
    with off_clock():
        from loky import cpu_count  # slow to import, so only for those who ask for every core

        return int(cpu_count())
