"""Remove the nodes that no route of a case needs."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from knightboard.graphs.circuits.circuit import DEPOT, Circuit
from knightboard.graphs.circuits.move_lists import Arcs, Index, Mask, Rows
from knightboard.graphs.circuits.split_graph import END, START, SplitGraph, split_graph
from knightboard.kernels.jit import kernel

_ROUNDS = 4  # one round can expose more, but each takes a pass over the board


def prune(graph: Circuit, check_clock: Callable[[], None]) -> Circuit | None:
    """The graph without its useless nodes, or None if the case has no route.

    One of the case's best routes always remains.
    """
    for _ in range(_ROUNDS):
        check_clock()
        if not graph.two_way:
            graph = _without_returns(graph)
            check_clock()
        keep = _useful(graph, check_clock)
        if not (keep[DEPOT] and keep[graph.bridges].all()):
            return None
        if keep.all():
            break
        graph = graph.part(keep)
    return graph


def in_block(split: SplitGraph) -> Mask:
    """The nodes that lie on a cycle through the depot, if direction is ignored."""
    marked = np.zeros(2 * len(split.unsplit), np.bool_)
    _mark_block(split, tuple(np.zeros((5, len(marked)), np.int32)), marked)
    return marked[::2] & (marked[1::2] | (split.unsplit == 1))


def regions(graph: Circuit, among: Mask) -> Index:
    """Number the connected parts of the nodes `among` from 0. Other nodes get -1."""
    region = np.full(graph.size, -1, np.int32)
    roots = np.flatnonzero(among).astype(np.int32)
    _spread(graph.out, graph.into, among, roots, np.empty_like(region), region)
    return region


def _useful(graph: Circuit, check_clock: Callable[[], None]) -> Mask:
    split = split_graph(graph, directed=False)
    check_clock()
    keep = in_block(split)
    check_clock()
    if graph.two_way:
        keep[_spare_twins(split)] = False
    if len(graph.bridges) or not graph.two_way:
        everywhere, depot = np.ones(graph.size, np.bool_), np.array([DEPOT], np.int32)
        for arcs in (graph.out, graph.into):
            reached = np.full(graph.size, -1, np.int32)
            _spread(arcs, arcs, everywhere, depot, np.empty_like(reached), reached)
            keep &= reached == 0
            check_clock()
        keep[DEPOT] &= keep[graph.ends].any()
    return keep


def _without_returns(graph: Circuit) -> Circuit:
    """Drop each arc that leads back to a node's only predecessor, or from its only successor."""
    tails, heads = graph.tails(), graph.out.to
    if not len(heads):
        return graph
    after, before = (
        np.where(np.diff(arcs.first) == 1, arcs.to.take(arcs.first[:-1], mode="clip"), -1)
        for arcs in (graph.out, graph.into)
    )
    useless = ((after[heads] == tails) | (before[tails] == heads)) & (tails > 0) & (heads > 0)
    useless |= (heads == after[DEPOT]) & (tails != DEPOT)
    useless |= (tails == before[DEPOT]) & (heads != DEPOT)
    first = np.concatenate([[0], np.cumsum(~useless)])[graph.out.first].astype(np.int32)
    return replace(graph, out=Arcs(first, heads[~useless]))


def _spare_twins(split: SplitGraph) -> Index:
    """Of nodes that have the same two neighbours and no others, all but the heaviest.

    A route through two of them would close a cycle of four.
    """
    nodes = np.flatnonzero((np.diff(split.first)[::2] == 2) & (split.unsplit == 1))
    one, other = split.to[split.first[2 * nodes]], split.to[split.first[2 * nodes] + 1]
    low, high = np.minimum(one, other), np.maximum(one, other)
    order = np.lexsort((-split.weight[nodes], high, low))
    repeated = (np.diff(low[order]) == 0) & (np.diff(high[order]) == 0)
    return nodes[order[1:][repeated]].astype(np.int32)


@kernel
def _spread(one: Arcs, other: Arcs, among: Mask, roots: Index, queue: Index, region: Index) -> None:
    """Give a new number to all that each root reaches over both sets of arcs, if it has none."""
    number = 0
    for root in roots:
        if region[root] >= 0:
            continue
        queue[0], region[root] = root, number
        done, count = 0, 1
        while done < count:
            node = queue[done]
            done += 1
            for first, to in (one, other):
                for arc in range(first[node], first[node + 1]):
                    if region[to[arc]] < 0 and among[to[arc]]:
                        region[to[arc]], queue[count] = number, to[arc]
                        count += 1
        number += 1


@kernel
def _mark_block(split: SplitGraph, scratch: Rows, marked: Mask) -> None:
    """Mark the vertices on some cycle through the depot: its block (Hopcroft and Tarjan).

    `low` is the earliest vertex that a subtree of the depth-first search has an edge to. A subtree
    with no edge past its parent hangs on one vertex, and a route that entered it could not leave.
    """
    first, to, unsplit, _ = split
    rank, low, parent, tried, order = scratch
    rank[END], rank[START], low[START], parent[START] = 1, 2, 2, END
    vertex, count = START, 0
    while vertex != END:
        arc = first[vertex] + tried[vertex]
        tried[vertex] += 1
        if arc < first[vertex + 1]:
            other = to[arc]
        elif arc == first[vertex + 1] and vertex != START and not unsplit[vertex >> 1]:
            other = vertex ^ 1  # across the bridge
        else:
            low[parent[vertex]] = min(low[parent[vertex]], low[vertex])
            vertex = parent[vertex]
            continue
        if rank[other]:
            low[vertex] = min(low[vertex], rank[other])
        else:
            rank[other] = low[other] = count + 3
            parent[other], order[count] = vertex, other
            vertex, count = other, count + 1
    marked[END] = marked[START] = low[START] == 1
    for at in range(count):
        vertex = order[at]
        marked[vertex] = marked[parent[vertex]] and low[vertex] < rank[parent[vertex]]
