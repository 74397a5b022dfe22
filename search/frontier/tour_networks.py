"""A tour problem as a few networks, so that each tour is a cycle of exactly one."""

from collections.abc import Iterator

import numpy as np

from knightboard.graphs.tours.graph import TourGraph
from knightboard.search.frontier.network import Integers, Network, network


def networks(graph: TourGraph) -> Iterator[tuple[Network, int]]:
    """Each network, with the number of tours that one of its cycles stands for.

    A tour crosses every pair of forced teleports, but for one pair that may hold its two ends.
    """
    pinned = dict(graph.pins)
    start, end = pinned.get(0), pinned.get(graph.size - 1)
    pairs = [(a, b) for a, b in enumerate(graph.twin.tolist()) if a < b]
    if graph.closed:
        if graph.size < 3:
            return
        if start is None or end is None:
            yield _network(graph, pairs, None), 1
            return
        if not graph.has_step(end, start):  # otherwise it is an open tour between them
            return
    if graph.size == 1:
        start = end = 0
    is_reversible = start is None and end is None and not graph.one_way
    yield _network(graph, pairs, (start, end)), 1 + is_reversible
    for pair in pairs:
        for first, last in (pair,) if is_reversible else (pair, pair[::-1]):
            if start in (None, first) and end in (None, last):
                others = [other for other in pairs if other != pair]
                yield _network(graph, others, (first, last)), 1 + is_reversible


def _network(
    graph: TourGraph, crossed: list[tuple[int, int]], ends: tuple[int | None, int | None] | None
) -> Network:
    """After the squares' nodes come one inside each crossing, and a depot if the tour has ends."""
    is_move = (graph.allowed > 0) & (graph.twin[graph.tails] != graph.near)
    arcs = [np.stack([graph.tails[is_move], graph.near[is_move]])]
    for node, (a, b) in enumerate(crossed, graph.size):
        arcs.append(np.array([[a, b, node, node], [node, node, a, b]]))
    places = [*range(graph.size), *(a for a, _ in crossed)]
    split, depot = [graph.one_way] * len(places), -1
    if ends is not None:
        depot = len(places)
        starts, lasts = _places_of(graph, *ends)
        arcs.append(np.stack([np.full_like(starts, depot), starts]))
        arcs.append(np.stack([lasts, np.full_like(lasts, depot)]))
        places.append(0)
        split.append(graph.one_way or ends != (None, None))
    nothing = np.zeros(len(places), np.int64)
    return network(
        np.concatenate(arcs, axis=1),
        graph.squares[places],
        nothing,
        nothing == 0,
        np.array(split),
        depot,
    )


def _places_of(graph: TourGraph, start: int | None, end: int | None) -> tuple[Integers, Integers]:
    """The nodes on which a tour may start, and those on which it may end."""
    starts, ends = (np.arange(graph.size) if x is None else np.array([x]) for x in (start, end))
    if (colours := graph.colours) is None:
        return starts, ends
    if graph.size % 2:  # Colours alternate, so both ends have the commoner one...
        common = np.bincount(colours).argmax()
        return starts[colours[starts] == common], ends[colours[ends] == common]
    # ...or they differ.
    return starts[np.isin(colours[starts], 1 - colours[ends])], ends[
        np.isin(colours[ends], 1 - colours[starts])
    ]
