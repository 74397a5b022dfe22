"""A* (Hart, Nilsson and Raphael) on a binary heap. With a zero estimate it is Dijkstra's search."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.shortest.estimate import Guide, estimate
from knightboard.graphs.shortest.field import UNREACHED, Field
from knightboard.graphs.shortest.slices import (
    EXHAUSTED,
    EXPANDED,
    LATEST,
    LENGTH,
    LEVEL,
    PAUSED,
    SLICE,
    Ints,
    run_slices,
)
from knightboard.kernels.integers import uint64
from knightboard.kernels.jit import kernel
from knightboard.problems.budget import Budget

# The columns of a heap entry: cost plus estimate, cost, and the square.
KEY, PAID, SQUARE = range(3)


def settle_by_heap(field: Field, guide: Guide, budget: Budget) -> None:
    grid = field.grid
    heap = np.array([[estimate(guide, *grid.square(field.start)), 0, field.start]], np.int64)
    board = (grid.masks, grid.offsets, field.weight, grid.shape[1], grid.teleports, field.forced)
    search = (guide, field.start, field.goals, field.cost)

    def advance(counters: Ints, most: int) -> int:
        nonlocal heap
        most = min(most, len(field.cost), SLICE // 4)
        needed = counters[LENGTH] + (most + 2) * len(grid.offsets)
        if len(heap) < needed:
            old, heap = heap, np.empty((2 * needed, 3), np.int64)
            heap[: counters[LENGTH]] = old[: counters[LENGTH]]
        return _search(*board, *search, heap, counters, most)

    run_slices(field, budget, advance)


@kernel
def _search(
    masks: NDArray[Any],
    offsets: Ints,
    weight: NDArray[np.int32],
    width: int,
    teleports: tuple[int, int],
    forced: bool,
    guide: Guide,
    start: int,
    goals: tuple[int, int],
    cost: Ints,
    heap: Ints,
    counters: Ints,
    most: int,
) -> int:
    """Expand up to `most` squares. Returns the goal reached, EXHAUSTED or PAUSED.

    A cheaper landing adds a new entry, and the old one is skipped when it comes up.
    """
    counters[EXPANDED] = 0
    while counters[LENGTH]:
        counters[LEVEL], paid, square = heap[0, KEY], heap[0, PAID], heap[0, SQUARE]
        is_current = paid == cost[square]
        if is_current and (square == goals[0] or square == goals[1]):
            return int(square)
        if is_current and counters[EXPANDED] == most:
            return PAUSED
        counters[LENGTH] -= 1
        _pop(heap, counters[LENGTH])
        if not is_current:
            continue
        counters[EXPANDED] += 1
        counters[LATEST] = square
        on_teleport = square == teleports[0] or square == teleports[1]
        first = 1 if on_teleport and forced and square != start else 0
        for crossed in range(first, 2 if on_teleport else 1):
            source = teleports[0] + teleports[1] - square if crossed else square
            for k in range(len(offsets)):
                if uint64(masks[source]) >> k & 1:
                    target = source + offsets[k]
                    total = paid + weight[target]
                    if cost[target] == UNREACHED or total < cost[target]:
                        cost[target] = total
                        rest = estimate(guide, target // width, target % width)
                        _push(heap, counters[LENGTH], total + rest, total, target)
                        counters[LENGTH] += 1
    return EXHAUSTED


def _before(heap: Ints, at: int, key: int, paid: int) -> bool:
    """The heap's order: the least key, and among equals the entry that has come farthest."""
    return bool(heap[at, KEY] < key or (heap[at, KEY] == key and heap[at, PAID] > paid))


def _put(heap: Ints, at: int, key: int, paid: int, square: int) -> None:
    heap[at, KEY], heap[at, PAID], heap[at, SQUARE] = key, paid, square


def _push(heap: Ints, at: int, key: int, paid: int, square: int) -> None:
    while at and not _before(heap, (at - 1) >> 1, key, paid):
        parent = (at - 1) >> 1
        _put(heap, at, heap[parent, KEY], heap[parent, PAID], heap[parent, SQUARE])
        at = parent
    _put(heap, at, key, paid, square)


def _pop(heap: Ints, length: int) -> None:
    """Drop the root; `length` is the heap's length without it."""
    key, paid, square = heap[length, KEY], heap[length, PAID], heap[length, SQUARE]
    at, child = 0, 1
    while child < length:
        if child + 1 < length and _before(heap, child + 1, heap[child, KEY], heap[child, PAID]):
            child += 1
        if not _before(heap, child, key, paid):
            break
        _put(heap, at, heap[child, KEY], heap[child, PAID], heap[child, SQUARE])
        at, child = child, 2 * child + 1
    _put(heap, at, key, paid, square)
