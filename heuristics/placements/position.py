"""A choice of candidates that may break rules, and what flipping one of them would change.

The *rows* are the targets, then the cliques, then the limits. Each has a weight, which says how
much it matters to mend it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.placements.attacks import Sparse
from knightboard.graphs.placements.program import Program
from knightboard.kernels.integers import int64, uint64
from knightboard.kernels.jit import inlined

Longs = NDArray[np.int64]
Index = NDArray[np.uint32]  # unsigned, which spares each use a test for a negative index

# The places in `Position.counts`. TOTAL is the cost of the chosen candidates.
BROKEN, SAVERS, TOTAL, FLIPS, LAST, WORK = range(6)


class Lists(NamedTuple):
    """List i is `items[first[i] : first[i + 1]]`."""

    first: Index
    items: Index


class Rows(NamedTuple):
    """A `Program` for kernels."""

    cost: Longs
    worth: NDArray[np.float64]  # by candidate: what a score is multiplied by, about 1 / |cost|
    reach: Lists  # by candidate: its groups
    times: Longs  # beside `reach.items`: how often the group counts
    targets: Lists  # by group
    groups: Lists  # by target
    coverers: Lists  # by group: the candidates that cover it
    cliques: Lists  # by candidate: its cliques, numbered as rows
    members: Lists  # by clique: its candidates
    sums: Longs
    ranges: Longs
    units: NDArray[np.float64]  # by limit: one over its usual step


class Position(NamedTuple):
    chosen: NDArray[np.uint8]
    flipped: Longs  # by candidate: when it last was
    loss: Longs  # by chosen candidate: the weight of the targets that it alone covers
    bare: Longs  # by group: the weight of its targets that are not covered
    weight: Longs  # by row
    load: Longs  # by row: the chosen candidates on it, or the limit's sum
    owner: Longs  # by target: the exclusive or of the candidates that cover it
    seen: Longs  # by target: the last flip that counted it
    broken: Lists  # here `first` holds each row's place in `items`
    savers: Lists  # the same for the candidates whose flip would lower the cost
    counts: Longs


def _lists(matrix: Sparse, shift: int = 0) -> Lists:
    matrix = matrix.tocsr()
    return Lists(matrix.indptr.astype(np.uint32), (matrix.indices + shift).astype(np.uint32))


def rows_of(program: Program) -> Rows:
    size, steps = np.abs(program.cost), np.abs(program.sums)
    least = size[size > 0].min() if size.any() else 1
    return Rows(
        program.cost,
        1 / np.maximum(size, least / 2),
        _lists(program.reach),
        program.reach.data.astype(np.int64),
        _lists(program.groups),
        _lists(program.groups.T),
        _lists(program.reach.T > 0),
        _lists(program.cliques.T, len(program.targets)),
        _lists(program.cliques),
        program.sums,
        program.ranges,
        np.count_nonzero(steps, axis=1).clip(1) / steps.sum(axis=1).clip(1),
    )


def empty_position(rows: Rows) -> Position:
    size, targets = len(rows.cost), len(rows.groups.first) - 1
    count = targets + len(rows.members.first) - 1 + len(rows.ranges)
    low, high, excluded = rows.ranges.T
    unmet = count - len(low) + np.flatnonzero((low > 0) | (high < 0) | (excluded == 0))
    broken, savers = np.append(np.arange(targets), unmet), np.flatnonzero(rows.cost < 0)
    bare = np.diff(rows.targets.first).astype(np.int64)
    return Position(
        np.zeros(size, np.uint8),
        np.full(size, -100, np.int64),
        np.zeros(size, np.int64),
        bare,
        np.ones(count, np.int64),
        np.zeros(count, np.int64),
        np.zeros(targets, np.int64),
        np.zeros(targets, np.int64),
        _pool(broken, count),
        _pool(savers, size),
        np.array([len(broken), len(savers), 0, 0, 0, 0], np.int64),
    )


def _pool(items: Longs, room: int) -> Lists:
    pool = Lists(*np.zeros((2, room), np.uint32))
    pool.items[: len(items)], pool.first[items] = items, np.arange(len(items))
    return pool


@inlined
def span(lists: Lists, index: int) -> range:
    return range(uint64(lists.first[index]), uint64(lists.first[index + 1]))


@inlined
def _move(pool: Lists, counts: Longs, which: int, item: int, enters: bool) -> None:
    if enters:
        pool.items[counts[which]], pool.first[item] = item, counts[which]
        counts[which] += 1
    else:
        counts[which] -= 1
        last = pool.items[counts[which]]
        pool.items[pool.first[item]], pool.first[last] = last, pool.first[item]


@inlined
def excess(ranges: Longs, limit: int, value: int) -> int:
    """How far a sum is from meeting its limit."""
    return max(ranges[limit, 0] - value, value - ranges[limit, 1], int64(value == ranges[limit, 2]))


@inlined
def relief(rows: Rows, at: Position, candidate: int) -> int:
    """The weight of the targets that a flip would cover, less that of those it would bare."""
    if at.chosen[candidate]:
        return -at.loss[candidate]
    total = 0
    for k in span(rows.reach, candidate):
        total += rows.times[k] * at.bare[rows.reach.items[k]]
    return total


@inlined
def crowding(rows: Rows, at: Position, candidate: int) -> int:
    """The weight of a candidate's cliques that hold another piece."""
    total, own = 0, int64(at.chosen[candidate])
    for k in span(rows.cliques, candidate):
        row = rows.cliques.items[k]
        total += at.weight[row] * (at.load[row] > own)
    return total


@inlined
def weigh_bare(rows: Rows, at: Position, target: int, weight: int) -> None:
    for k in span(rows.groups, target):
        at.bare[rows.groups.items[k]] += weight


def flip(rows: Rows, at: Position, candidate: int) -> None:
    counts, load = at.counts, at.load
    adds = at.chosen[candidate] == 0
    sign = 1 if adds else -1
    counts[FLIPS] += 1
    now = counts[FLIPS]
    at.chosen[candidate], at.flipped[candidate], counts[LAST] = int64(adds), now, candidate
    counts[TOTAL] += sign * rows.cost[candidate]
    if rows.cost[candidate]:
        _move(at.savers, counts, SAVERS, candidate, sign * rows.cost[candidate] > 0)
    alone, work = 0, 8
    for k in span(rows.reach, candidate):
        for place in span(rows.targets, int64(rows.reach.items[k])):
            target = rows.targets.items[place]
            work += 1
            if at.seen[target] == now:
                continue
            at.seen[target] = now
            before = at.owner[target]
            at.owner[target] = before ^ candidate
            load[target] += sign
            others = load[target] - adds
            if others == 1:
                at.loss[before if adds else before ^ candidate] -= sign * at.weight[target]
            elif others == 0:
                weight = at.weight[target]
                alone += weight
                _move(at.broken, counts, BROKEN, int64(target), not adds)
                weigh_bare(rows, at, int64(target), -sign * weight)
                work += 8
    at.loss[candidate] = alone
    for k in span(rows.cliques, candidate):
        row = int64(rows.cliques.items[k])
        load[row] += sign
        if load[row] - adds == 1:
            _move(at.broken, counts, BROKEN, row, adds)
    for limit in range(len(rows.units)):
        row = len(load) - len(rows.units) + limit
        was_broken = excess(rows.ranges, limit, load[row]) > 0
        load[row] += sign * rows.sums[limit, candidate]
        if was_broken != (excess(rows.ranges, limit, load[row]) > 0):
            _move(at.broken, counts, BROKEN, row, not was_broken)
    counts[WORK] += work + len(rows.units)
