"""A circuit as an undirected graph, in which a set of cycles is a perfect matching.

Node `v` has two *stubs*, or half-edges, `2v` (in) and `2v + 1` (out), and a cycle uses both. Where
direction matters the node is split, and each stub is a *vertex* of this graph. An unsplit node is
one vertex, `2v`, whose stubs are alike. The depot and the bridges are always split, since their
two sides have different neighbours.
"""

from typing import NamedTuple

import numpy as np

from knightboard.graphs.circuits.circuit import DEPOT, Circuit
from knightboard.graphs.circuits.move_lists import Arcs, Index, Weights
from knightboard.kernels.jit import kernel

END, START = 2 * DEPOT, 2 * DEPOT + 1  # the depot's stubs, by what they are joined to


class SplitGraph(NamedTuple):
    """The vertices next to vertex `s` are `to[first[s]:first[s + 1]]`."""

    first: Index
    to: Index
    unsplit: Index  # 1 or 0 by node, so the vertex of stub `p` is `p & ~unsplit[p >> 1]`
    weight: Weights


def split_graph(graph: Circuit, *, directed: bool) -> SplitGraph:
    """If not `directed`, a one-way move counts as going both ways."""
    unsplit = np.full(graph.size, not directed, np.int32)
    unsplit[DEPOT] = unsplit[graph.bridges] = 0
    first = np.zeros(2 * graph.size + 1, np.int32)
    to = np.empty(2 * len(graph.out.to), np.int32)
    listed = np.full(2 * graph.size, -1, np.int32)
    count = _join_vertices(
        graph.out, graph.into, SplitGraph(first, to, unsplit, graph.weight), listed
    )
    return SplitGraph(first, to[:count], unsplit, graph.weight)


@kernel
def _join_vertices(out: Arcs, into: Arcs, graph: SplitGraph, listed: Index) -> int:
    """List each vertex's neighbours once. Returns the length of all lists together."""
    first, to, unsplit, _ = graph
    count = 0
    for vertex in range(len(listed)):
        node = vertex >> 1
        if not vertex & unsplit[node]:
            for stub in range(vertex, vertex + 1 + unsplit[node]):
                arcs = out if stub & 1 else into
                for arc in range(arcs.first[node], arcs.first[node + 1]):
                    other = arcs.to[arc]
                    facing = (2 * other + 1 - (stub & 1)) & ~unsplit[other]
                    if listed[facing] != vertex:
                        listed[facing] = vertex
                        to[count] = facing
                        count += 1
        first[vertex + 1] = count
    return count
