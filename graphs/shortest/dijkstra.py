"""Dijkstra's search in linear time, with one first-in, first-out queue for each cost.

Squares are settled in order of cost, and a square of cost c joins its queue at the current
cost plus c. So every queue is sorted, the next square is at the head of one of them, and the
first landing on a square is its best.
"""

from functools import partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.grid import MoveGrid
from knightboard.graphs.shortest.astar import settle_by_heap
from knightboard.graphs.shortest.estimate import Guide
from knightboard.graphs.shortest.field import Field
from knightboard.graphs.shortest.rides import settle_anywhere
from knightboard.graphs.shortest.slices import (
    EXHAUSTED,
    EXPANDED,
    LATEST,
    LEVEL,
    PAUSED,
    Ints,
    run_slices,
)
from knightboard.kernels.integers import int64, uint64
from knightboard.kernels.jit import inlined, kernel
from knightboard.problems.budget import Budget

MAX_QUEUES = 32  # finding the least head takes a pass over the queues
BATCH = 128  # squares expanded before their landings are filed, while those are still in cache

Bytes = NDArray[np.uint8]
Cells = NDArray[np.int32]


class _Classes(NamedTuple):
    """Squares by cost. Queue 0 holds only the start."""

    queue_of: Bytes
    sizes: Ints
    costs: Ints


_classes: WeakKeyDictionary[MoveGrid, _Classes | None] = WeakKeyDictionary()


def settle_compiled(field: Field, budget: Budget) -> None:
    grid = field.grid
    if not grid.is_plain:
        settle_anywhere(field, budget)
        return
    classes = _cost_classes(grid, field.weight)
    if classes is None:
        settle_by_heap(field, Guide(), budget)
        return
    # The margins let the kernel look at all of a square's neighbours without a test.
    squares = len(classes.queue_of)
    offsets = np.where(np.abs(grid.offsets) < squares, grid.offsets, 0)
    margin = int(offsets.max())
    waiting = np.zeros(squares + 2 * margin, np.uint8)
    waiting[margin : margin + squares] = classes.queue_of
    waiting[margin + field.start] = 0
    heads = np.cumsum(classes.sizes) - classes.sizes
    tails = heads.copy()
    queued = np.empty(classes.sizes.sum(), np.int32)
    queued[0], tails[0] = field.start, 1
    moves = (grid.masks, tuple((offsets + margin).tolist()), margin, grid.teleports, field.forced)
    found = np.empty((BATCH + 2) * len(offsets) + 1, np.int64)
    queues = (classes.costs, waiting, queued, heads, tails, found)
    fixed: Any = (*moves, field.start, field.goals, field.cost, *queues)
    run_slices(field, budget, partial(_settle, *fixed))


def _cost_classes(grid: MoveGrid, weight: Cells) -> _Classes | None:
    """None if there would be too many queues. The answer for a grid's own costs is kept."""
    if weight is not grid.cost:
        sizes = np.array([1, np.count_nonzero(weight)], np.int64)
        return _Classes(weight.astype(np.uint8), sizes, np.arange(2, dtype=np.int64))
    if grid not in _classes:
        queue_of = np.zeros(len(weight), np.uint8)
        sizes, costs = np.zeros((2, MAX_QUEUES + 1), np.int64)
        count = _classify(weight, queue_of, sizes, costs)
        sizes[0] = 1
        _classes[grid] = _Classes(queue_of, sizes[:count], costs[:count]) if count else None
    return _classes[grid]


@kernel(allocates=True)
def _classify(weight: Cells, queue_of: Bytes, sizes: Ints, costs: Ints) -> int:
    """Number the distinct costs from 1. Returns how many numbers are in use, or 0 if too many."""
    count = 1
    hint = np.zeros(256, np.uint8)  # the queue last seen for a cost's low byte
    for square in range(len(weight)):
        cost = weight[square]
        queue = int64(hint[cost & 255])
        if costs[uint64(queue)] != cost:
            queue = int64(0)
            while queue < count and costs[queue] != cost:
                queue += 1
            if queue == len(costs):
                return 0
            count = max(count, int(queue) + 1)
            costs[queue], hint[cost & 255] = cost, queue
        queue_of[square] = queue
        sizes[uint64(queue)] += 1
    return count


@inlined
def _claim(
    masks: NDArray[Any],
    offsets: tuple[int, ...],
    source: int,
    waiting: Bytes,
    found: Ints,
    count: Any,
) -> Any:
    """Append the first landings from `source` to `found`, each as its place and its queue.

    About one neighbour in eight is new, which no processor predicts. So nothing here branches:
    every neighbour is written down, and only a new one moves the count on.
    """
    mask = uint64(masks[uint64(source)])
    for k in range(len(offsets)):
        place = source + offsets[k]
        queue = int64(waiting[uint64(place)])
        taken = queue & -int64(mask >> uint64(k) & uint64(1))
        waiting[uint64(place)] = queue ^ taken
        found[count] = place << 8 | queue
        count += uint64(taken != 0)
    return count


def _level_end(cost: Ints, queued: Cells, head: int, tail: int, paid: int) -> int:
    """Where the squares of cost `paid` end in a queue that starts with one."""
    if cost[queued[tail - 1]] == paid:
        return tail
    while tail - head > 1:
        middle = (head + tail) >> 1
        head, tail = (middle, tail) if cost[queued[middle]] == paid else (head, middle)
    return tail


@kernel
def _settle(
    masks: NDArray[Any],
    offsets: tuple[int, ...],
    margin: int,
    teleports: tuple[int, int],
    forced: bool,
    start: int,
    goals: tuple[int, int],
    cost: Ints,
    prices: Ints,
    waiting: Bytes,
    queued: Cells,
    heads: Ints,
    tails: Ints,
    found: Ints,
    counters: Ints,
    most: int,
) -> int:
    """Expand up to `most` squares. Returns the goal reached, EXHAUSTED or PAUSED.

    `waiting[margin + square]` is a square's queue until its first landing, and 0 from then on.
    """
    counters[EXPANDED] = 0
    while True:
        best, paid = -1, 0
        for queue in range(len(heads)):
            if heads[queue] < tails[queue] and (best < 0 or cost[queued[heads[queue]]] < paid):
                best, paid = queue, cost[queued[heads[queue]]]
        if best < 0:
            return EXHAUSTED
        head, counters[LEVEL] = heads[best], paid
        end = min(tails[best], head + BATCH, head + most - counters[EXPANDED])
        if end == head:
            return int(queued[head]) if queued[head] in goals else PAUSED
        end = heads[best] = _level_end(cost, queued, head, end, paid)
        count = uint64(0)
        for position in range(head, end):
            square = int(queued[uint64(position)])
            if square == goals[0] or square == goals[1]:
                counters[EXPANDED] += position - head
                return square
            if square == teleports[0] or square == teleports[1]:
                twin = teleports[0] + teleports[1] - square
                count = _claim(masks, offsets, twin, waiting, found, count)
                if forced and square != start:
                    continue
            count = _claim(masks, offsets, square, waiting, found, count)
        counters[EXPANDED] += end - head
        counters[LATEST] = queued[end - 1]
        for landing in range(count):
            target, line = (found[landing] >> 8) - margin, uint64(found[landing] & 255)
            cost[uint64(target)] = paid + prices[line]
            queued[uint64(tails[line])] = target
            tails[line] += 1
