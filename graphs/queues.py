"""Dijkstra's search in linear time, with one first-in, first-out queue for each cost.

Squares are settled in order of cost, and a square of cost c joins its queue at the current
cost plus c. So every queue is sorted, the next square is at the head of one of them, and the
first landing on a square is its best.
"""

from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from knightboard.graphs.estimate import Guide
from knightboard.graphs.field import Field
from knightboard.graphs.grid import MoveGrid
from knightboard.graphs.heap import settle_by_heap
from knightboard.graphs.jit import kernel
from knightboard.graphs.slices import EXHAUSTED, EXPANDED, LEVEL, PAUSED, Ints, run_slices
from knightboard.problems.budget import Budget

MAX_QUEUES = 32  # finding the least head takes a pass over the queues

_classes: WeakKeyDictionary[MoveGrid, tuple[NDArray[np.uint8], Ints] | None] = WeakKeyDictionary()


def settle_compiled(field: Field, budget: Budget) -> None:
    grid = field.grid
    classes = _cost_classes(grid, field.weight)
    if classes is None:
        settle_by_heap(field, Guide(), budget)
        return
    queue_of, sizes = classes
    # The margins let the kernel look at all of a square's neighbours without a test.
    offsets = np.where(np.abs(grid.offsets) < len(queue_of), grid.offsets, 0)
    margin = int(offsets.max())
    waiting = np.zeros(len(queue_of) + 2 * margin, np.uint8)
    waiting[margin : margin + len(queue_of)] = queue_of
    waiting[margin + field.start] = 0
    heads = np.cumsum(sizes) - sizes
    tails = heads.copy()
    queued = np.empty(sizes.sum(), np.int32)
    queued[0], tails[0] = field.start, 1
    board = (grid.masks, tuple(offsets.tolist()), field.weight, grid.teleports, field.forced)
    search = (field.start, field.goals, field.cost, field.came, waiting, margin)
    fixed: Any = (*board, *search, queued, heads, tails)
    run_slices(field, budget, partial(_settle, *fixed))


def _cost_classes(
    grid: MoveGrid, weight: NDArray[np.int32]
) -> tuple[NDArray[np.uint8], Ints] | None:
    """Each square's queue and each queue's size, or None if there would be too many queues.

    Queue 0 holds only the start. The answer for a grid's own costs is kept.
    """
    if weight is not grid.cost:
        return weight.astype(np.uint8), np.array([1, np.count_nonzero(weight)], np.int64)
    if grid not in _classes:
        queue_of, sizes = np.zeros(len(weight), np.uint8), np.zeros(MAX_QUEUES + 1, np.int64)
        count = _classify(weight, queue_of, sizes, np.zeros(MAX_QUEUES + 1, np.int64))
        sizes[0] = 1
        _classes[grid] = (queue_of, sizes[:count]) if count else None
    return _classes[grid]


@kernel
def _classify(
    weight: NDArray[np.int32], queue_of: NDArray[np.uint8], sizes: Ints, costs: Ints
) -> int:
    """Number the distinct costs from 1. Returns how many numbers are in use, or 0 if too many."""
    count = 1
    hint = np.zeros(256, np.uint8)  # the queue last seen for a cost's low byte
    for square in range(len(weight)):
        cost = weight[square]
        queue = np.int64(hint[cost & 255])
        if costs[queue] != cost:
            queue = np.int64(0)
            while queue < count and costs[queue] != cost:
                queue += 1
            if queue == len(costs):
                return 0
            count = max(count, int(queue) + 1)
            costs[queue], hint[cost & 255] = cost, queue
        queue_of[square] = queue
        sizes[queue] += 1
    return count


@kernel
def _settle(
    masks: NDArray[Any],
    offsets: tuple[int, ...],
    weight: NDArray[np.int32],
    teleports: tuple[int, int],
    forced: bool,
    start: int,
    goals: tuple[int, int],
    cost: Ints,
    came: NDArray[np.uint8],
    waiting: NDArray[np.uint8],
    margin: int,
    queued: NDArray[np.int32],
    heads: Ints,
    tails: Ints,
    counters: Ints,
    most: int,
) -> int:
    """Expand up to `most` squares. Returns the goal reached, EXHAUSTED or PAUSED.

    `waiting` is a square's queue until its first landing, and 0 from then on. Indices are made
    unsigned so that numba leaves out its test for negative ones.
    """
    index = np.uint64
    steps = np.array(offsets)

    def expand(source: int, paid: int) -> None:
        fresh = index(0)
        for k in range(len(offsets)):
            fresh |= index(waiting[index(margin + source + offsets[k])] != 0) << index(k)
        fresh &= index(masks[index(source)])
        while fresh:
            k = trailing_zeros(fresh)
            fresh &= fresh - index(1)
            target = index(source + steps[k])
            queue = waiting[index(margin) + target]
            waiting[index(margin) + target] = 0
            cost[target], came[target] = paid + weight[target], k
            queued[index(tails[queue])] = target
            tails[queue] += 1

    done = 0
    while True:
        best, paid = -1, 0
        for queue in range(len(heads)):
            if heads[queue] < tails[queue] and (best < 0 or cost[queued[heads[queue]]] < paid):
                best, paid = queue, cost[queued[heads[queue]]]
        counters[LEVEL], counters[EXPANDED] = paid, done
        if best < 0:
            return EXHAUSTED
        head, tail = heads[best], tails[best]
        while head < tail and cost[index(queued[index(head)])] == paid:
            square = np.int64(queued[index(head)])
            is_goal = square == goals[0] or square == goals[1]
            if is_goal or done == most:
                heads[best], counters[EXPANDED] = head, done
                return int(square) if is_goal else PAUSED
            head, done = head + 1, done + 1
            on_teleport = square == teleports[0] or square == teleports[1]
            if not (on_teleport and forced and square != start):
                expand(int(square), paid)
            if on_teleport:
                expand(teleports[0] + teleports[1] - int(square), paid)
        heads[best] = head
