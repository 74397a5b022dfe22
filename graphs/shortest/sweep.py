"""Dijkstra's search backwards over `Steps`, for any weights from 0 up on the nodes.

A node's first touch is its best, since a step's weight is that of the node that it enters. Nodes
at one distance share a bucket, and only the buckets are in a heap: so the time is linear where
weights are few and small, as on a terrain map, and that of a binary heap where they are not.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.shortest.heap import ITEM, KEY, pop, push
from knightboard.graphs.shortest.slices import Ints
from knightboard.graphs.shortest.steps import LINKED, SPECIAL, TARGET, Arcs, Bytes, first_link
from knightboard.kernels.integers import int64, uint64
from knightboard.kernels.jit import kernel
from knightboard.problems.budget import Budget

FAR = 2**61  # the distance where there is no way
NO_FIELD = np.empty(0, np.int64)

_SLICE, _BATCH, _SLOTS = 200_000, 128, 1024
_NONE, _LOW_HALF = -1, 2**32 - 1
_TOUCHED, _FILED, _BUCKETS, _ENTRY, _LEVEL, _MISSING = range(6)


class _Work(NamedTuple):
    fresh: Bytes  # 1 until a node is touched
    entries: Ints  # in order of touch: the entry that touched it, in the high half, and the node
    following: NDArray[np.int32]  # the next entry in the same bucket
    heap: Ints  # of buckets: the distance and the first entry
    slots: Ints  # the first entry of some open buckets, by the low bits of their distance
    found: Ints  # for a source: its distance and its entry
    counters: Ints


class Sweeper:
    """Runs one search after another in the same memory."""

    def __init__(self, backward: Arcs, is_open: Bytes, budget: Budget) -> None:
        self._arcs, self._is_open, self.budget = backward, is_open, budget
        room = len(is_open) + 1
        self._work = _Work(
            np.empty_like(is_open),
            np.empty(room, np.int64),
            np.empty(room, np.int32),
            np.empty((room, 3), np.int64),
            np.empty((_SLOTS, 2), np.int64),
            np.empty((room, 2), np.int64),
            np.empty(6, np.int64),
        )

    def distances(
        self, weights: Ints, sources: Ints, goals: Sequence[int], field: Ints = NO_FIELD
    ) -> Ints:
        """The least weight from each source to a goal, without the source's own.

        It stops at the last source, unless it is to fill a `field` with that of every node.
        """
        self.budget.check()
        given = (self._arcs, weights, self._is_open, self._work, sources, np.array(goals), field)
        is_new = True
        while not _sweep(*given, is_new):
            self.budget.check()
            is_new = False
        return self._work.found[sources, 0]

    def path(self, source: int) -> Ints:
        """The nodes from a source that the last search reached, to its goal."""
        backwards = self._work.following  # free, once a search has ended
        length = _trace(self._work.entries, self._work.found[source, 1], backwards)
        return backwards[:length].astype(np.int64)


@kernel
def _trace(entries: Ints, entry: int, nodes: NDArray[np.int32]) -> int:
    length = 0
    while entry != _NONE:
        nodes[length] = entries[entry] & _LOW_HALF
        entry, length = entries[entry] >> 32, length + 1
    return length


@kernel
def _sweep(
    arcs: Arcs,
    weights: Ints,
    is_open: Bytes,
    work: _Work,
    sources: Ints,
    goals: Ints,
    field: Ints,
    is_new: bool,
) -> bool:
    """Expand a slice of the nodes. Returns True when the search has ended."""
    counters, flags, entries = work.counters, arcs.flags, work.entries
    if is_new:
        _begin(flags, is_open, work, sources, goals, field)
    touched, entry, level = counters[_TOUCHED], counters[_ENTRY], counters[_LEVEL]
    left = _SLICE // arcs.masks.shape[1] + 1
    while left > 0 and counters[_MISSING]:
        _file(work, weights, field, touched, level)
        if entry == _NONE:
            if counters[_BUCKETS] == 0:
                break
            level, entry = work.heap[0, KEY], work.heap[0, ITEM]
            pop(work.heap, counters[_BUCKETS])
            counters[_BUCKETS] -= 1
            work.slots[level % _SLOTS, 0] = _NONE
        for _ in range(_BATCH):  # few enough that their neighbours are still in cache when filed
            node, left = entries[uint64(entry)] & _LOW_HALF, left - 1
            if flags[uint64(node)]:
                if flags[node] & SPECIAL:
                    work.found[node, 0], work.found[node, 1] = level - weights[node], entry
                    counters[_MISSING] -= 1
                touched = _touch_links(arcs, work, node, entry, touched)
            touched = _touch_moves(arcs, work, node, entry, touched)
            entry = int64(work.following[uint64(entry)])
            if entry == _NONE:
                break
    counters[_TOUCHED], counters[_ENTRY], counters[_LEVEL] = touched, entry, level
    return bool(left > 0)


def _begin(
    flags: Bytes, is_open: Bytes, work: _Work, sources: Ints, goals: Ints, field: Ints
) -> None:
    for node in range(len(is_open)):
        work.fresh[node] = is_open[node]
        flags[node] &= ~SPECIAL
    for node in range(len(field)):
        field[node] = FAR
    for slot in range(_SLOTS):
        work.slots[slot, 0] = _NONE
    touched, missing = 0, int64(len(field) > 0)
    for node in sources:
        missing += not flags[node] & SPECIAL
        flags[node] |= SPECIAL
        work.found[node, 0] = FAR
    for node in goals:
        work.entries[touched] = _NONE << 32 | node
        touched += work.fresh[node]
        work.fresh[node] = 0
    counters = work.counters
    counters[_TOUCHED], counters[_ENTRY], counters[_MISSING] = touched, _NONE, missing
    counters[_FILED] = counters[_BUCKETS] = counters[_LEVEL] = 0


def _touch_moves(arcs: Arcs, work: _Work, node: int, entry: int, touched: int) -> int:
    """Few neighbours are new, which no processor predicts. So each is written down without a
    branch, and only a new one moves the count on. An illegal move leads to the node itself."""
    for byte in range(arcs.masks.shape[1]):
        mask = int64(arcs.masks[uint64(node), uint64(byte)])
        if mask == 0:
            continue
        for k in range(8):
            target = node + (arcs.offsets[uint64(8 * byte + k)] & -(mask >> k & 1))
            work.entries[uint64(touched)] = entry << 32 | target
            touched += int64(work.fresh[uint64(target)])
            work.fresh[uint64(target)] = 0
    return touched


def _touch_links(arcs: Arcs, work: _Work, node: int, entry: int, touched: int) -> int:
    if not arcs.flags[node] & LINKED:
        return touched
    for link in range(first_link(arcs, node), first_link(arcs, node + 1)):
        target = arcs.links[link, TARGET]
        if work.fresh[target]:
            work.entries[touched], work.fresh[target] = entry << 32 | target, 0
            touched += 1
    return touched


def _file(work: _Work, weights: Ints, field: Ints, touched: int, level: int) -> None:
    """Put the nodes that were touched from `level` into their buckets."""
    following, slots, counters = work.following, work.slots, work.counters
    for entry in range(counters[_FILED], touched):
        node = uint64(work.entries[uint64(entry)] & _LOW_HALF)
        if len(field):
            field[node] = level
        key = level + weights[node]
        slot = uint64(key & _SLOTS - 1)
        if slots[slot, 0] == key:
            head = uint64(slots[slot, 1])
            following[uint64(entry)], following[head] = following[head], entry
        else:
            slots[slot, 0], slots[slot, 1], following[entry] = key, entry, _NONE
            push(work.heap, counters[_BUCKETS], key, int64(0), entry)
            counters[_BUCKETS] += 1
    counters[_FILED] = touched
