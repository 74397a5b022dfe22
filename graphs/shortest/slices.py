"""Running a compiled route search in slices, so that limits and Ctrl-C are seen in time."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.shortest.field import Field
from knightboard.problems.budget import Budget

Ints = NDArray[np.int64]

# What a slice returns in place of a goal.
EXHAUSTED, PAUSED = -1, -2
# What it leaves in its counters: squares expanded, the least open key, and the heap's length.
EXPANDED, LEVEL, LENGTH = range(3)

SLICE = 100_000


def run_slices(field: Field, budget: Budget, advance: Callable[[Ints, int], int]) -> None:
    """Call `advance(counters, most)` until it ends or the budget does, and note how in `field`."""
    counters = np.zeros(3, np.int64)
    counters[LENGTH] = 1
    while True:
        left = SLICE if budget.max_nodes is None else budget.max_nodes - field.expanded
        outcome = advance(counters, min(left, SLICE))
        field.expanded += int(counters[EXPANDED])
        if outcome != PAUSED:
            field.reached = max(outcome, field.reached)
            return
        if field.expanded == budget.max_nodes or budget.expired():
            field.bound = int(counters[LEVEL])
            return
