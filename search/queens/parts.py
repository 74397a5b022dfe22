"""Adding up a count that is split into weighted parts, on any number of threads."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple, Protocol

from knightboard.problems.budget import Run
from knightboard.problems.results import Tally
from knightboard.search.threads import GoOn, share_out
from knightboard.support.errors import SolverError


class Counter(Protocol):
    found: int
    expanded: int

    def advance(self) -> bool:
        """Work for some milliseconds. True once the count is complete."""


class Part(NamedTuple):
    start: Callable[[], Counter]
    weight: Fraction


def add_up(parts: list[Part], run: Run) -> Tally:
    """The weighted sum of the parts' counts: a lower bound if the time runs out."""
    finished: list[Part] = []
    results: list[tuple[Fraction, int]] = []

    def work(own: Iterator[Part], go_on: GoOn) -> None:
        for part in own:
            counter, done = part.start(), False
            while not done and go_on():
                done = counter.advance()
            results.append((part.weight * counter.found, counter.expanded))
            if done:
                finished.append(part)

    share_out(parts, work, run, lambda: run.progress(len(finished), len(parts)))
    total = sum((found for found, _ in results), Fraction(0))
    stats = {"expanded": sum(expanded for _, expanded in results)}
    if len(finished) < len(parts):
        return Tally(math.ceil(total), False, "stopped by the time limit", stats)
    if total.denominator != 1:
        raise SolverError(f"backtracking counted {total} solutions, which is not a whole number")
    return Tally(int(total), stats=stats)
