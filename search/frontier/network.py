"""A directed graph of nodes as an undirected one, in which a solution is a single cycle.

A node whose direction matters is *split* into two stubs, for the arcs in and out, with a link
between them. Any other node is one vertex.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]

# The kinds of vertex. A cycle that skips a link skips its stubs too.
REQUIRED, OPTIONAL, SKIPPABLE_LINK = range(3)


class Network(NamedTuple):
    """Vertex `v` is the node `v`, or its stub for the arcs in. The other stubs and links follow."""

    ends: Integers  # two rows: the vertices of each edge
    node: Integers  # by vertex, as are the next three
    place: Integers  # its row and column
    kind: Integers
    weight: Integers  # what a cycle gains by it
    splits: Integers  # a row for each split node: its stub in, its stub out and its link
    depot: int  # the node that leads from a route's end back to its start, or -1

    @property
    def size(self) -> int:
        return len(self.node)

    @property
    def degrees(self) -> Integers:
        return np.bincount(self.ends.ravel(), minlength=self.size)

    @property
    def depot_vertices(self) -> list[int]:
        """In the order: link, start, end."""
        return np.flatnonzero(self.node == self.depot)[::-1].tolist()

    def window(self, size: int) -> "Network":
        """The bare graph of so many vertices round the one with the most edges, without a depot."""
        inner = np.flatnonzero(self.node != self.depot)
        centre = self.place[inner[self.degrees[inner].argmax()]]
        kept = inner[np.argsort(abs(self.place[inner] - centre).max(axis=1), kind="stable")[:size]]
        numbers, zeros = np.full(self.size, -1), np.zeros_like(kept)
        numbers[kept] = nodes = np.arange(len(kept))
        ends = numbers[self.ends[:, (numbers[self.ends] >= 0).all(axis=0)]]
        return Network(ends, nodes, self.place[kept], zeros, zeros, self.splits[:0], -1)


def network(
    arcs: Integers, place: Integers, weight: Integers, required: Mask, split: Mask, depot: int
) -> Network:
    """`arcs` has a row of tails and one of heads. The other arrays go by node."""
    size, twins = len(place), np.flatnonzero(split)
    outs, links = size + np.arange(2 * len(twins)).reshape(2, -1)
    leaving = np.arange(size)
    leaving[twins] = outs
    node = np.concatenate([np.arange(size), twins, twins])
    one = np.concatenate([leaving[arcs[0]], twins, outs])
    two = np.concatenate([arcs[1], links, links])
    edges = np.sort(np.minimum(one, two) * len(node) + np.maximum(one, two))
    edges = edges[np.diff(edges, prepend=-1) != 0]  # np.unique hashes, many times more slowly
    kind = np.where((required | split)[node], REQUIRED, OPTIONAL)
    kind[links[~required[twins]]] = SKIPPABLE_LINK
    gains = weight[node].astype(np.int64)
    gains[twins] = gains[outs] = 0
    splits = np.stack([twins, outs, links], axis=1)
    return Network(
        np.stack(np.divmod(edges, len(node))), node, place[node], kind, gains, splits, depot
    )
