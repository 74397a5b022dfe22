"""Running a kernel in slices: as plain Python at first, and compiled once that pays."""

from collections.abc import Callable

import numpy as np

from knightboard.kernels.jit import interpreted, is_loaded, sliced
from knightboard.problems.budget import Budget
from knightboard.search.klondike.bits import Array

# Most deals are decided in fewer nodes than this, sooner than numba can be imported.
PLAIN_NODES = 1000
_SLICE = 20_000
UNLIMITED = 2**62


def run_slice(advance: Callable[..., int], arrays: list[Array], expanded: int, nodes: int) -> int:
    """Call `advance` for a moment. Either way of running it takes exactly the same steps."""
    with interpreted(expanded < PLAIN_NODES and not is_loaded(advance)):
        return advance(*map(np.asarray, arrays), nodes, sliced(_SLICE))


def node_limit(budget: Budget) -> int:
    """A step is a node, so the limit of either holds."""
    return min(x for x in (budget.max_nodes, budget.steps.limit, UNLIMITED) if x is not None)


def spent(budget: Budget, expanded: int) -> str | None:
    """Why the search must stop, if it must."""
    if expanded >= node_limit(budget):
        unit = "node" if budget.max_nodes == node_limit(budget) else "step"
        return f"stopped by the {unit} limit of {node_limit(budget):,}"
    return "stopped by the time limit" if budget.expired() else None


def prime_below(number: int) -> int:
    """The largest prime up to `number`, which is at least 2."""
    while any(number % factor == 0 for factor in range(2, int(number**0.5) + 1)):
        number -= 1
    return number
