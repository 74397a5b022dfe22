"""The heaviest set of disjoint cycles: an upper bound, and the raw material of patching.

Giving every node a successor, itself if it is skipped, is an assignment problem. Skipping a node
costs its weight, and so does starting on it. A route is such an assignment, so none is worth more
than the best. It is solved by the primal-dual (Hungarian) method: match along the arcs whose cost
equals the prices at their ends, raise prices by Dijkstra's distances, and repeat.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from knightboard.graphs.circuits.circuit import DEPOT, Circuit
from knightboard.graphs.circuits.matching import empty_matching, match
from knightboard.graphs.circuits.move_lists import Arcs, Index, Mask, Weights, only
from knightboard.kernels.integers import int64
from knightboard.kernels.jit import kernel

_SLICE = 2_000_000  # arcs looked at in one call of a kernel
_FAR = 2**62


class Cover(NamedTuple):
    successor: Index
    value: int

    @property
    def mate(self) -> Index:
        """The cover as a matching of stubs (see `split_graph`)."""
        mate = np.empty(2 * len(self.successor), np.int32)
        mate[1::2] = 2 * self.successor
        mate[2 * self.successor] = np.arange(1, len(mate), 2)
        return mate


class _Assignment(NamedTuple):
    """Invariant: cost + out_price[tail] - in_price[head] is never negative, and 0 if matched."""

    weight: Weights
    may_skip: Mask
    predecessor: Index
    out_price: Weights
    in_price: Weights


def cycle_cover(graph: Circuit, check_clock: Callable[[], None]) -> Cover | None:
    """The best cover that includes the depot and the bridges, or None if there is none."""
    size = graph.size
    matching = empty_matching(np.zeros(size, np.int32), size)
    successor, predecessor = matching.asks, matching.serves
    tight = Arcs(np.zeros(size + 1, np.int32), np.empty(len(graph.out.to) + size, np.int32))
    out_price, in_price = np.zeros((2, size), np.int64)
    may_skip = ~only(size, np.append(graph.bridges, DEPOT))
    state = _Assignment(graph.weight, may_skip, predecessor, out_price, in_price)
    if len(graph.starts):
        out_price[DEPOT] = -graph.weight[graph.starts].min()
    free = np.arange(size, dtype=np.int32)
    while True:
        _list_tight(graph.out, state, tight)
        # Cycles of two are the hardest to merge, so they are the last resort.
        free = match(tight, matching, free, check_clock, mutual=False)
        free = match(tight, matching, free, check_clock)
        if not len(free):
            break
        distance = _distances(graph.out, state, free, check_clock)
        reached = distance < _FAR
        if not reached[predecessor < 0].all():
            return None
        distance[~reached] = distance[reached].max()
        in_price += distance
        out_price += np.where(successor < 0, 0, distance[successor])
    visited = successor != np.arange(size)
    return Cover(successor, int(graph.weight[visited].sum() - graph.weight[successor[DEPOT]]))


def _distances(
    out: Arcs, state: _Assignment, free: Index, check_clock: Callable[[], None]
) -> Weights:
    """The least reduced cost of an alternating path from a node without a successor to each."""
    size = len(state.weight)
    distance = np.full(size, _FAR, np.int64)
    heap, place = np.full((2, size + 1), -1, np.int32)
    counts = np.array([0, len(free)], np.int64)
    while not _settle(out, state, free, distance, heap, place, counts):
        check_clock()
    return distance


@kernel
def _list_tight(out: Arcs, state: _Assignment, tight: Arcs) -> None:
    """List the arcs, skips among them, whose cost equals their prices."""
    weight, may_skip, _, out_price, in_price = state
    first, to = out
    count = 0
    for tail in range(len(weight)):
        last = first[tail + 1]
        for arc in range(first[tail], last + may_skip[tail]):
            head = to[arc] if arc < last else tail
            cost = weight[head] if tail == DEPOT or head == tail else 0
            if cost + out_price[tail] == in_price[head]:
                tight.to[count] = head
                count += 1
        tight.first[tail + 1] = count


@kernel
def _settle(
    out: Arcs,
    state: _Assignment,
    free: Index,
    distance: Weights,
    heap: Index,
    place: Index,
    counts: Weights,
) -> bool:
    """One slice of Dijkstra's algorithm. `counts` holds the heap's size and the sources left."""
    weight, may_skip, predecessor, out_price, in_price = state
    first, to = out
    size, sources = counts[0], counts[1]
    work = 0
    while (size or sources) and work < _SLICE:
        if sources:
            sources -= 1
            tail, so_far = free[sources], 0
        else:
            nearest = heap[0]
            size -= 1
            _sift(heap, place, distance, size, int64(heap[size]), int64(0))
            tail, so_far = predecessor[nearest], distance[nearest]
            if tail < 0:
                continue
        last = first[tail + 1]
        work += last - first[tail] + 8
        for arc in range(first[tail], last + may_skip[tail]):
            head = to[arc] if arc < last else tail
            cost = weight[head] if tail == DEPOT or head == tail else 0
            through = so_far + cost + out_price[tail] - in_price[head]
            if through < distance[head]:
                if distance[head] == _FAR:
                    place[head] = size
                    size += 1
                distance[head] = through
                _sift(heap, place, distance, size, int64(head), int64(place[head]))
    counts[0], counts[1] = size, sources
    return size + sources == 0


def _sift(heap: Index, place: Index, key: Weights, size: int, node: int, at: int) -> None:
    """Put `node` into the binary heap, starting from the vacant position `at`."""
    while at and key[heap[(at - 1) >> 1]] > key[node]:
        heap[at] = heap[(at - 1) >> 1]
        place[heap[at]] = at
        at = (at - 1) >> 1
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size and key[heap[child + 1]] < key[heap[child]]:
            child += 1
        if key[heap[child]] >= key[node]:
            break
        heap[at] = heap[child]
        place[heap[at]] = at
        at = child
    heap[at], place[node] = node, at
