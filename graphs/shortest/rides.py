"""Dijkstra's search for any piece, on a board that may wrap and have many teleports.

The first landing on a square is its best. So once a rider has looked along a line from one of its
squares, that line offers nothing more, and the time is linear in the board however far moves go.
Squares of one cost share a bucket, and only the buckets are in a heap.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.shortest.field import UNREACHED, Field
from knightboard.graphs.shortest.heap import ITEM, KEY, pop, push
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
from knightboard.kernels.integers import int64, uint64
from knightboard.kernels.jit import inlined, kernel, sliced
from knightboard.problems.budget import Budget

Cells = NDArray[np.int32]

_SLOTS, _NONE = 1024, -1
_ONCE, _DONE = 1, 2  # how far a line is settled; each line through a square has these two bits


class _Board(NamedTuple):
    height: int
    width: int
    wraps_rows: bool
    wraps_columns: bool
    masks: NDArray[Any]
    leaps: Ints  # (rows, columns); from 0 up along an axis that wraps
    lines: Ints  # one of each two opposite steps
    free: NDArray[np.bool_]
    weight: Cells
    twins: Cells  # by square, or empty
    forced: bool


class _Work(NamedTuple):
    cost: Ints
    sources: Cells
    following: Cells  # the next square in the same bucket
    seen: NDArray[np.uint8]
    heap: Ints  # of buckets: the cost and the first square
    slots: Ints  # the first square of some open buckets, by the low bits of their cost


def settle_anywhere(field: Field, budget: Budget) -> None:
    grid, squares = field.grid, len(field.cost)
    twins = np.full(squares if grid.twins else 0, _NONE, np.int32)
    twins[list(grid.twins)] = list(grid.twins.values())
    leaps = np.array(grid.directions, np.int64).reshape(-1, 2)
    leaps = np.where(grid.periods, leaps % grid.shape, leaps)
    lines = np.array(grid.lines[len(grid.lines) // 2 :], np.int64).reshape(-1, 2)
    wraps = grid.periods[0] > 0, grid.periods[1] > 0
    board = _Board(
        *grid.shape, *wraps, grid.masks, leaps, lines, grid.free, field.weight, twins, field.forced
    )
    field.sources = np.empty(squares, np.int32)
    work = _Work(
        field.cost,
        field.sources,
        np.empty(squares, np.int32),
        np.zeros(squares, np.uint8),
        np.empty((_SLOTS if field.weight.max() < _SLOTS else squares, 3), np.int64),
        np.full((_SLOTS, 2), _NONE, np.int64),
    )
    work.heap[0], work.following[field.start] = (0, 0, field.start), _NONE
    fixed = (board, work, field.start, field.goals, sliced(10 * SLICE))
    run_slices(field, budget, partial(_settle, *fixed))


@kernel
def _settle(
    board: _Board,
    work: _Work,
    start: int,
    goals: tuple[int, int],
    effort: int,
    counters: Ints,
    most: int,
) -> int:
    """Expand up to `most` squares. Returns the goal reached, EXHAUSTED or PAUSED."""
    counters[EXPANDED] = 0
    while counters[LENGTH]:
        paid, square = work.heap[0, KEY], work.heap[0, ITEM]
        counters[LEVEL] = paid
        if square == goals[0] or square == goals[1]:
            return int(square)
        if counters[EXPANDED] == most or effort <= 0:
            return PAUSED
        counters[EXPANDED] += 1
        counters[LATEST] = square
        work.heap[0, ITEM] = work.following[uint64(square)]
        if work.heap[0, ITEM] == _NONE:
            pop(work.heap, counters[LENGTH])
            counters[LENGTH] -= 1
        twin = int64(board.twins[uint64(square)] if len(board.twins) else _NONE)
        must_cross = twin != _NONE and board.forced and square != start
        for crossed in range(int64(must_cross), 1 + int64(twin != _NONE)):
            effort -= _move_on(board, work, counters, twin if crossed else square, paid)
    return EXHAUSTED


def _move_on(board: _Board, work: _Work, counters: Ints, source: int, paid: int) -> int:
    """Land wherever a move from `source` leads. Returns how many squares were looked at."""
    height, width, effort = board.height, board.width, 1 + len(board.leaps)
    row, column = source // width, source % width
    mask = uint64(board.masks[uint64(source)])
    for k in range(len(board.leaps)):
        if mask >> uint64(k) & uint64(1):
            r, c = row + board.leaps[k, 0], column + board.leaps[k, 1]
            target = (r - height * (r >= height)) * width + c - width * (c >= width)
            _land(board, work, counters, source, target, paid)
    for line in range(len(board.lines)):
        seen = work.seen[uint64(source)] >> 2 * line
        if seen & _DONE:
            continue
        # A piece that has crossed to its square has not landed there, and another still may.
        is_whole = seen & _ONCE or work.cost[source] != UNREACHED
        mark = (_DONE if is_whole else _ONCE) << 2 * line
        work.seen[source] |= mark
        for sign in range(-1, 2, 2):
            r, c, target = row, column, _NONE
            while True:
                r = _within(r + sign * board.lines[line, 0], height, board.wraps_rows)
                c = _within(c + sign * board.lines[line, 1], width, board.wraps_columns)
                target = r * width + c if min(r, c) >= 0 else _NONE
                if target == _NONE or target == source or not board.free[uint64(target)]:
                    break
                effort += 1
                work.seen[uint64(target)] |= mark
                if board.weight[uint64(target)]:
                    _land(board, work, counters, source, target, paid)
            if target == source:  # the line is a ring
                break
    return effort


@inlined
def _within(at: int, side: int, wraps: bool) -> int:
    """A row or column that is at most one off the board, brought back onto it; or _NONE."""
    if 0 <= at < side:
        return at
    return (side - 1 if at < 0 else 0) if wraps else _NONE


@inlined
def _land(board: _Board, work: _Work, counters: Ints, source: int, target: int, paid: int) -> None:
    at = uint64(target)
    if work.cost[at] != UNREACHED:
        return
    key = paid + board.weight[at]
    work.cost[at], work.sources[at], slot = key, source, uint64(key & _SLOTS - 1)
    if work.slots[slot, 0] == key:  # its bucket is still whole, since every move costs something
        head = uint64(work.slots[slot, 1])
        work.following[at], work.following[head] = work.following[head], target
    else:
        work.slots[slot, 0], work.slots[slot, 1], work.following[at] = key, target, _NONE
        push(work.heap, counters[LENGTH], key, int64(0), target)
        counters[LENGTH] += 1
