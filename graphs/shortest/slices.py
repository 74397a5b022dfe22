"""Running a compiled route search in slices, so that limits and Ctrl-C are seen in time."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.shortest.field import Field
from knightboard.problems.budget import Budget, OutOfTime
from knightboard.problems.packed import as_sequence

Ints = NDArray[np.int64]

# What a slice returns in place of a goal.
EXHAUSTED, PAUSED = -1, -2
# What it leaves in its counters: squares expanded, the least open key, the heap's length, and the
# square that was expanded last.
EXPANDED, LEVEL, LENGTH, LATEST = range(4)

SLICE = 100_000


def run_slices(field: Field, budget: Budget, advance: Callable[[Ints, int], int]) -> None:
    """Call `advance(counters, most)` until it ends or the budget does, and note how in `field`."""
    counters, steps = np.zeros(4, np.int64), budget.steps
    counters[LENGTH], counters[LATEST] = 1, field.start
    clock = budget.uncounted()  # a reader that held `budget` would keep the field alive in a cycle

    def read() -> tuple[Any, int]:
        square, cost = int(counters[LATEST]), int(field.cost[counters[LATEST]])
        try:
            return as_sequence(field.way_to(square, clock)), cost
        except OutOfTime:
            return None, cost

    steps.begin(read)
    while True:
        left = SLICE if budget.max_nodes is None else budget.max_nodes - field.expanded
        outcome = advance(counters, steps.allow(min(left, SLICE)))
        field.expanded += (count := int(counters[EXPANDED]))
        steps.took(count, "expand" if count else None, read)
        if outcome != PAUSED:
            field.reached = max(outcome, field.reached)
            return
        if field.expanded == budget.max_nodes or budget.expired():
            field.bound = int(counters[LEVEL])
            return
