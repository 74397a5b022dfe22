"""Adding up a count that is split into weighted parts, on any number of threads."""

import math
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from typing import NamedTuple, Protocol

from knightboard.problems.budget import Run
from knightboard.problems.results import Tally
from knightboard.support.errors import SolverError


class Counter(Protocol):
    @property
    def found(self) -> int: ...

    @property
    def expanded(self) -> int: ...

    def advance(self) -> bool:
        """Work for some milliseconds. True once the count is complete."""


class Part(NamedTuple):
    start: Callable[[], Counter]
    weight: Fraction


def add_up(parts: list[Part], run: Run) -> Tally:
    """The weighted sum of the parts' counts: a lower bound if the time runs out."""
    work = _Work(parts, run)
    with ThreadPoolExecutor(run.threads) as pool:
        try:
            # The helpers start after this thread's first slice, because only its clock stands
            # still while a kernel compiles.
            own = work.slices()
            next(own, None)
            helpers = [pool.submit(work.finish) for _ in range(min(run.threads, len(parts)) - 1)]
            for _ in own:
                run.progress(work.finished, len(parts))
            for helper in helpers:
                helper.result()
        finally:
            work.cancelled.set()
    is_complete = work.finished == len(parts)
    total = sum((weight * found for weight, found, _ in work.results), Fraction(0))
    if is_complete and total.denominator != 1:
        raise SolverError(f"backtracking counted {total} solutions, which is not a whole number")
    stats = {"expanded": sum(expanded for _, _, expanded in work.results)}
    return Tally(
        math.ceil(total), is_complete, None if is_complete else "stopped by the time limit", stats
    )


class _Work:
    """The parts that are left, and the results so far. Any thread may take from it."""

    def __init__(self, parts: list[Part], run: Run) -> None:
        self.cancelled = threading.Event()
        self.finished = 0
        self.results: list[tuple[Fraction, int, int]] = []
        self._left = iter(parts)
        self._budget = run.budget
        self._lock = threading.Lock()

    def slices(self) -> Iterator[None]:
        """Work on one part after another, pausing after every slice."""
        while not self._must_stop():
            with self._lock:
                part = next(self._left, None)
            if part is None:
                return
            counter = part.start()
            while not (done := counter.advance()) and not self._must_stop():
                yield
            with self._lock:
                self.results.append((part.weight, counter.found, counter.expanded))
                self.finished += done
            yield

    def finish(self) -> None:
        for _ in self.slices():
            pass

    def _must_stop(self) -> bool:
        return self.cancelled.is_set() or self._budget.expired()
