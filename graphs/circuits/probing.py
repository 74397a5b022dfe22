"""A bound from cycles that resist merging: every route lacks a link of each.

So the largest of the degree bounds without one link or another is a bound too. Unlike a window,
this sees a cycle that is held in place from far away.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from knightboard.graphs.circuits.circuit import DEPOT, Circuit
from knightboard.graphs.circuits.degree_bound import Degrees, by_degrees
from knightboard.graphs.circuits.move_lists import Arcs, Index
from knightboard.graphs.circuits.two_factor import LOOSE, Links

_MOST_BOUNDS = 64  # that one call works out

Link = tuple[int, int]


def probe(
    graph: Circuit,
    known: Degrees,
    cycles: list[Index],
    floor: int,
    windows: bool,
    check_clock: Callable[[], None],
) -> int:
    """A bound on the routes, no higher than the `known` one. Below `floor`, it is not worked out.

    Each cycle lists three or more nodes in order, and not the depot. Those that lower the bound on
    their own are then taken together. `windows` goes to `by_degrees`.
    """
    left = _MOST_BOUNDS

    def bound(graph: Circuit, known: Degrees, cycles: list[Index]) -> int:
        nonlocal left
        if not cycles or known.bound <= floor:
            return known.bound
        cycle, highest = cycles[0], floor
        for link in zip(cycle.tolist(), np.roll(cycle, 1).tolist(), strict=True):
            if highest >= known.bound or (left := left - 1) < 0:
                return known.bound
            lost = _lost_with(graph, link)
            part = _without(graph, lost)
            guess = _unlinked(known.links, lost) if known.links else None
            if found := by_degrees(part, check_clock, windows=windows, guess=guess):
                highest = max(highest, bound(part, found, cycles[1:]))
        return min(highest, known.bound)

    alone = [(bound(graph, known, [cycle]), cycle) for cycle in sorted(cycles, key=len)]
    useful = [cycle for value, cycle in alone if value < known.bound]
    least = min((value for value, _ in alone), default=known.bound)
    return min(least, bound(graph, known, useful)) if len(useful) > 1 and least > floor else least


def _lost_with(graph: Circuit, link: Link) -> set[Link]:
    """A link, both ways round, and those of the nodes that are dead ends without it."""
    lost, waiting = {link, link[::-1]}, list(link)
    while waiting:
        node = waiting.pop()
        rows = (to[first[node] : first[node + 1]].tolist() for first, to in (graph.out, graph.into))
        left = {other for row in rows for other in row if (node, other) not in lost}
        if len(left) == 1 and (other := left.pop()) != DEPOT:
            lost |= {(node, other), (other, node)}
            waiting.append(other)
    return lost


def _without(graph: Circuit, lost: set[Link]) -> Circuit:
    first, to = graph.out
    keep, degree = np.ones(len(to), np.bool_), np.diff(first, prepend=0)
    for tail, head in lost:
        arcs = first[tail] + np.flatnonzero(to[first[tail] : first[tail + 1]] == head)
        keep[arcs] = False
        degree[tail + 1] -= len(arcs)
    return replace(graph, out=Arcs(degree.cumsum(dtype=np.int32), to[keep]))


def _unlinked(links: Links, lost: set[Link]) -> Index:
    mate = links.mate.copy()
    for node, other in lost:
        stubs = mate[2 * node : 2 * node + 2]
        stubs[stubs >> 1 == other] = LOOSE
    return mate
