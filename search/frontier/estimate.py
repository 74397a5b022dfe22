"""How large an order's tables will be, and simulated annealing to make them smaller.

A table's estimate depends only on which vertices are gone. So swapping two that follow each other
changes one table, and takes a look at one vertex's surroundings.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightboard.kernels import rng
from knightboard.kernels.jit import kernel
from knightboard.search.frontier.network import OPTIONAL, Integers, Mask, Network
from knightboard.search.frontier.patterns import MOST_SLOTS

LOOSE = 1.5  # found by trial on rectangles, as is the heat
_HEAT = 0.3  # at first, as a share of a typical table
_MOST_LOG = 200.0
_ROUNDS = 100


def factor(decided: Any, left: Any, is_optional: Any) -> Any:
    """About how many times a vertex multiplies the patterns, by its edges that are decided or not.

    It counts 1 for each of unused and full that it can be, and more if it can be a loose end,
    which has a mate too. The arguments are numbers or arrays.
    """
    ways = ((left > 1) | is_optional) + LOOSE * (left > 0) + (decided > 1)
    return 1 + (decided > 0) * (ways > 1) * (ways - 1)


class Profile(NamedTuple):
    """The tables of an order with one frontier: before each step, and after the last."""

    sizes: NDArray[np.float64]
    widths: Integers


def profile(network: Network, vertices: Integers) -> Profile:
    size, (ends, hubs) = network.size, _without_hubs(network)
    early, late = np.sort(np.argsort(vertices)[ends], axis=0)
    by_late = np.lexsort((early, late))
    early, late = early[by_late], late[by_late]
    decided = np.arange(len(late)) - np.searchsorted(late, late) + 1
    left = network.degrees[vertices][late] - decided
    logs = np.log(factor(decided, left, network.kind[vertices][late] == OPTIONAL))

    def running(changes: Any, first: float) -> Any:
        """Each edge changes the frontier from its first vertex's step until its second's."""
        steps = np.bincount(early, changes, size) - np.bincount(late, changes, size)
        return np.append(first, steps).cumsum()

    logs = running(logs - np.where(decided > 1, np.roll(logs, 1), 0), hubs * math.log(2 + LOOSE))
    return Profile(np.exp(np.minimum(logs, _MOST_LOG)), running(decided == 1, hubs).astype(int))


def _without_hubs(network: Network) -> tuple[Integers, int]:
    """A free end joins the depot to most squares. Such a hub is on every frontier, and no more."""
    is_hub = (network.node == network.depot) & (network.degrees > 2)
    return network.ends[:, ~is_hub[network.ends].any(axis=0)], int(is_hub.sum())


class _State(NamedTuple):
    first: Integers  # with `near`, the lists of neighbours
    near: Integers
    degree: Integers
    is_optional: Mask
    node: Integers
    vertices: Integers
    position: Integers
    sizes: NDArray[np.float64]
    widths: Integers


def annealed(
    network: Network, vertices: Integers, swaps: int, check_clock: Callable[[], None]
) -> Integers:
    """A better order, and always the same one. A depot that comes last stays there."""
    ends, _ = _without_hubs(network)
    tails, heads = np.concatenate([ends, ends[::-1]], axis=1)
    by_tail = np.argsort(tails, kind="stable")
    state = _State(
        np.searchsorted(tails[by_tail], np.arange(network.size + 1)), heads[by_tail],
        network.degrees, network.kind == OPTIONAL, network.node, vertices.copy(),
        np.argsort(vertices), *profile(network, vertices),
    )  # fmt: skip
    movable, random = network.size - len(network.depot_vertices), rng.state(0)
    for rounds_left in reversed(range(_ROUNDS)):
        check_clock()
        typical = float((state.sizes**2).sum() / state.sizes.sum())
        _swap(state, movable, _HEAT * typical * rounds_left / _ROUNDS, swaps // _ROUNDS, random)
    return state.vertices


@kernel
def _swap(state: _State, movable: int, heat: float, swaps: int, random: rng.State) -> None:
    first, near, degree, is_optional, node, vertices, position, sizes, widths = state
    for _ in range(swaps):
        at = rng.below(random, movable - 1)
        one, two = vertices[at], vertices[at + 1]
        if node[one] == node[two]:  # a link stays before its stubs
            continue
        gone = _gone(state, two, at)
        size = sizes[at] / factor(gone, degree[two] - gone, is_optional[two])
        width = widths[at] - (gone > 0)
        for arc in range(first[two], first[two + 1]):
            other = near[arc]
            if position[other] >= at:
                gone = _gone(state, other, at)
                size /= factor(gone, degree[other] - gone, is_optional[other])
                size *= factor(gone + 1, degree[other] - gone - 1, is_optional[other])
                width += gone == 0
        fits = width <= max(MOST_SLOTS - 1, widths[at + 1])  # a step may need one slot more
        if fits and size - sizes[at + 1] <= -heat * math.log(1 - rng.uniform(random)):
            vertices[at], vertices[at + 1], position[two], position[one] = two, one, at, at + 1
            sizes[at + 1], widths[at + 1] = size, width


def _gone(state: _State, vertex: int, at: int) -> int:
    """How many of a vertex's neighbours come before the step `at`."""
    count = 0
    for arc in range(state.first[vertex], state.first[vertex + 1]):
        count += state.position[state.near[arc]] < at
    return count
