"""Groups of vertices that ask for more than their neighbours can give, and what they must skip."""

from collections.abc import Callable

import numpy as np

from knightboard.graphs.circuits.matching import CLOSED, Matching, match
from knightboard.graphs.circuits.move_lists import Arcs, Index, Rows
from knightboard.graphs.circuits.windows import gains
from knightboard.kernels.integers import int64
from knightboard.kernels.jit import kernel

_SMALL_GROUP = 64


class Groups:
    """The groups of one colour. `back` is the transposed graph."""

    def __init__(
        self, graph: Arcs, back: Arcs, matching: Matching, check_clock: Callable[[], None]
    ) -> None:
        self._graph, self._back, self._matching, self._clock = graph, back, matching, check_clock
        size = len(matching.asks)
        self._rows = (np.full(size, -1, np.int32), *np.zeros((2, size), np.int32))
        self.skipped = 0

    def ask(self, stubs: Index, *, windows: bool) -> int:
        """Let more stubs ask. Returns how many more nodes must be skipped.

        Rounding up in many small groups proves more than in one large one, so the small ones go
        first. Only the last to ask may use `windows`.
        """
        graph, back, matching, rows = self._graph, self._back, self._matching, self._rows
        unserved = match(graph, matching, stubs[matching.asks[stubs] < 0], self._clock, back=back)
        small = _count_skips(graph, matching, rows, unserved, _SMALL_GROUP) if len(unserved) else 0
        if windows:
            top, short = self._tops(), rows[1].copy()
            found = gains(graph, back, matching, top, rows[2], self._clock)
        more = _count_skips(graph, matching, rows, unserved, len(rows[0])) if len(unserved) else 0
        if windows:  # Either the large groups count, or the windows that overlap them.
            is_same = (self._tops() == top) & ((top < 0) | (rows[1] == short)[top])
            apart = sum(gain.skips for gain in found if is_same[gain.window].all())
            more = max(more + apart, sum(gain.skips for gain in found))
        self.skipped += small + more
        return small + more

    def _tops(self) -> Index:
        """By vertex: the root of its group, or -1."""
        top = self._rows[0].copy()
        inside = np.flatnonzero(top >= 0)
        while (top[top[inside]] != top[inside]).any():
            top[inside] = top[top[inside]]
        return top


@kernel
def _count_skips(graph: Arcs, matching: Matching, groups: Rows, unserved: Index, limit: int) -> int:
    """The nodes that a route must skip for the `unserved` stubs whose groups grow by up to `limit`.

    A stub's group is every vertex that could give way to it, and so on. Groups that meet are united
    (`parent` is a union-find forest), and the union skips at least what its parts do.
    """
    first, to = graph
    unsplit, asks, serves, seen, _, stack = matching
    (parent, short, skips), queue = groups, stack[0]
    skipped = 0
    for index in range(len(unserved)):
        if unserved[index] < 0:
            continue
        root = unserved[index] & ~1
        done, count, met = 0, 0, len(queue)
        if parent[root] < 0:
            parent[root], queue[0], count = root, root, 1
        while done < count <= limit:
            vertex = queue[done]
            done += 1
            for edge in range(first[vertex], first[vertex + 1]):
                other = to[edge]
                if other in (asks[vertex], asks[vertex + unsplit[vertex >> 1]]):
                    continue
                for giver in range(other, other + 1 + unsplit[other >> 1]):
                    rival = serves[giver] & ~unsplit[serves[giver] >> 1]
                    if parent[rival] < 0:
                        parent[rival], queue[count] = root, rival
                        count += 1
                    elif parent[rival] != root and seen[rival] == CLOSED:
                        met -= 1
                        queue[met], seen[rival] = rival, 0
        for at in range(met, len(queue)):
            seen[queue[at]] = CLOSED
        if count > limit:
            for at in range(count):
                parent[queue[at]] = -1
            continue
        for at in range(count):
            seen[queue[at]] = CLOSED
        root = _find(parent, int64(root))
        for at in range(met, len(queue)):
            top = _find(parent, int64(queue[at]))
            if top != root:
                parent[top] = root
                short[root] += short[top]
                skips[root] += skips[top]
        short[root] += 1
        if short[root] > 2 * skips[root]:
            skips[root] += 1
            skipped += 1
        unserved[index] = -1
    return skipped


def _find(parent: Index, vertex: int) -> int:
    while parent[vertex] != vertex:
        parent[vertex] = parent[parent[vertex]]
        vertex = parent[vertex]
    return vertex
