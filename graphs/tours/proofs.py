"""Reasons why no tour exists that can be read off the graph.

Each function returns its reason in plain words, or None if it has nothing to say. They assume that
the pins do not clash, and that a closed tour has three squares or more.
"""

from itertools import pairwise

import numpy as np

from knightboard.graphs.tours.graph import Integers, TourGraph
from knightboard.support.clock import off_clock
from knightboard.support.memory import LEAST_COMPILED_MIB, require_memory

_LARGE = 20_000  # From here on, loading scipy is quicker than flooding with numpy.
_CLUE_WORK = 5_000_000  # squares times clues


def by_graph(graph: TourGraph) -> str | None:
    """The first reason that applies."""
    if graph.size == 1:
        return None
    return _dead_ends(graph) or _cut_off(graph) or overloaded(graph) or _far_clues(graph)


def _fixed_ends(graph: TourGraph) -> list[int]:
    return [] if graph.closed else [x for step, x in graph.pins if step in (0, graph.size - 1)]


def _listed(graph: TourGraph, nodes: Integers) -> str:
    names = [str(graph.square(node)) for node in nodes[:3].tolist()]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _dead_ends(graph: TourGraph) -> str | None:
    if not graph.degrees.all():
        return f"no move leads to or from {graph.square(int(graph.degrees.argmin()))}"
    fixed = _fixed_ends(graph)
    lonely = np.setdiff1d(np.flatnonzero(graph.degrees == 1), fixed)
    if graph.closed and len(lonely):
        return f"{_listed(graph, lonely[:1])} has one neighbour, and a closed tour needs two"
    if len(lonely) <= 2 - len(fixed):
        return None
    left = ("a tour has two ends", "only one end is free", "both ends are given")[len(fixed)]
    have = "has" if len(lonely) == 1 else "each have"
    return f"{_listed(graph, lonely)} {have} one neighbour and so must be an end, but {left}"


def _cut_off(graph: TourGraph) -> str | None:
    if graph.size < _LARGE:
        apart = graph.distances(0, graph.size, beyond=-1) < 0
    else:
        require_memory(LEAST_COMPILED_MIB)
        with off_clock():
            from scipy.sparse import csgraph, csr_array
        arrays = np.ones(len(graph.near)), graph.near.astype(np.int32), graph.first.astype(np.int32)
        steps, apart = csr_array(arrays, (graph.size, graph.size)), np.ones(graph.size, bool)
        apart[csgraph.breadth_first_order(steps, 0, return_predecessors=False)] = False
    if not apart.any():
        return None
    return f"no route joins {graph.square(0)} and {graph.square(int(apart.argmax()))}"


def overloaded(graph: TourGraph) -> str | None:
    """A square with two neighbours that is not an end needs both. Is one needed too often?"""
    fixed = _fixed_ends(graph)
    if not graph.closed and len(fixed) < 2:
        return None
    room = np.full(graph.size, 2)
    room[fixed] = 1
    is_needy = graph.degrees == room
    demand = np.bincount(graph.near[is_needy[graph.tails]], minlength=graph.size)
    node = int((demand - room).argmax())
    if demand[node] <= room[node]:
        return None
    needy = graph.neighbours(node)[is_needy[graph.neighbours(node)]]
    limit = "an end has one neighbour" if node in fixed else "a square has two neighbours"
    return (
        f"{_listed(graph, needy)} have so few moves that each must be next to "
        f"{graph.square(node)}, but {limit} in a tour"
    )


def _far_clues(graph: TourGraph) -> str | None:
    links = list(pairwise(graph.pins))
    if graph.closed and links:
        links.append((graph.pins[-1], graph.pins[0]))
    for (step, node), (later, other) in links[: _CLUE_WORK // graph.size]:
        gap = (later - step) % graph.size
        if gap == 1:
            is_far = not graph.has_step(node, other)
        else:
            is_far = gap < 100 and graph.distances(node, gap, beyond=-1)[other] < 0
        if is_far:
            return (
                f"number {step + 1} on {graph.square(node)} and number {later + 1} on "
                f"{graph.square(other)} cannot be joined in {gap} move{'s' * (gap > 1)}"
            )
    return None
