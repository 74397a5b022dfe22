"""An upper bound from degrees: a visited node has two different neighbours on the route.

Let every vertex ask for as many neighbours as it has stubs, and serve as many. A maximum matching
finds the groups that ask for more than their neighbours can give (Hall's theorem). A skipped node
asks for two less, so a group that is `d` short skips at least `d / 2` nodes, rounded up. Vertices
ask in order of falling weight, so each such node weighs at least as much as the one that ran short.

Where every move changes colour, the route also has as many stubs of one colour as of the other,
so a node skipped on one side costs one on the other.
"""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np

from knightboard.graphs.circuits.circuit import Circuit
from knightboard.graphs.circuits.hall_groups import Groups
from knightboard.graphs.circuits.matching import adopt, empty_matching, match, mates
from knightboard.graphs.circuits.move_lists import Arcs, Index
from knightboard.graphs.circuits.split_graph import END, START, SplitGraph, split_graph
from knightboard.graphs.circuits.two_factor import Links
from knightboard.kernels.jit import kernel

LARGE = 4096  # nodes; on fewer, the ways meant for large boards would not repay their compilation


class Degrees(NamedTuple):
    bound: int
    links: Links | None  # a largest matching of the stubs, on a large board of two colours


def degree_bound(graph: Circuit, check_clock: Callable[[], None]) -> int | None:
    """No route of the case is worth more than this. None if the case has no route."""
    found = by_degrees(graph, check_clock)
    return None if found is None else found.bound


def by_degrees(
    graph: Circuit,
    check_clock: Callable[[], None],
    *,
    windows: bool = False,
    guess: Index | None = None,
) -> Degrees | None:
    """The bound, with the matching that proves it.

    `windows` tightens it by exact search. `guess` is a matching of stubs to start from.
    """
    split = split_graph(graph, directed=False)
    check_clock()
    colour = colours(split)
    if colour is None:
        return _bound(split, np.zeros(2 * graph.size, np.int32), 1, windows, None, check_clock)
    colour[1::2] = np.where(split.unsplit, colour[::2], colour[1::2])
    sides = [
        np.unique(colour[split.to[split.first[stub] : split.first[stub + 1]]])
        for stub in (END, START)
    ]
    found = []
    for last, first in product(*sides):
        colour[END], colour[START] = 1 - last, 1 - first
        if degrees := _bound(split, colour.copy(), 2, windows, guess, check_clock):
            found.append(degrees)
            guess = degrees.links.mate if degrees.links else None
    return max(found, key=lambda degrees: degrees.bound, default=None)


def colours(split: SplitGraph) -> Index | None:
    """Colours 0 and 1 for the vertices, the depot's apart, such that every move changes colour."""
    colour = np.full(2 * len(split.unsplit), -1, np.int32)
    return colour if _two_colour(split, colour, np.empty_like(colour)) else None


def _bound(
    split: SplitGraph,
    colour: Index,
    count: int,
    windows: bool,
    guess: Index | None,
    check_clock: Callable[[], None],
) -> Degrees | None:
    """The bound for `count` colours, where the ends have the opposite ones to the depot's stubs."""
    nodes = np.flatnonzero(split.unsplit)
    nodes = nodes[np.argsort(-split.weight[nodes], kind="stable")]
    sides = [nodes[colour[2 * nodes] == side] for side in range(count)]
    fixed = np.flatnonzero(np.repeat(split.unsplit == 0, 2)).astype(np.int32)
    graphs = [Arcs(split.first, split.to)]
    if count == 2:
        graphs = [Arcs(np.zeros_like(split.first), np.empty_like(split.to)) for _ in sides]
        graphs = [
            Arcs(arcs.first, arcs.to[: _list_from(split, colour, side, arcs)])
            for side, arcs in enumerate(graphs)
        ]
    room, lost = [], 0
    for side, graph in enumerate(graphs):
        matching, stubs = empty_matching(split.unsplit, len(colour)), fixed[colour[fixed] == side]
        if len(match(graph, matching, stubs, check_clock)):
            return None
        groups = Groups(graph, graphs[side - 1], matching, check_clock)
        changes = np.flatnonzero(np.diff(split.weight[sides[side]])) + 1
        waves = np.split(sides[side], changes) if len(sides[side]) else []
        for alike in waves:
            asking = (2 * alike[:, None] + (0, 1)).astype(np.int32).ravel()
            if guess is not None and alike is waves[-1]:
                adopt(matching, guess, (colour == side) & (colour[guess] != side))
            skips = groups.ask(asking, windows=windows and alike is waves[-1])
            lost += skips * int(split.weight[alike[0]])
        room.append(2 * (len(sides[side]) - groups.skipped) + len(stubs))
        guess = mates(matching) if count == 2 and (windows or len(nodes) >= LARGE) else None
    starts = split.to[split.first[START] : split.first[START + 1]]
    if count == 2:
        starts = starts[colour[starts] != colour[START]]
        spare, odd = divmod(abs(room[0] - room[1]), 2)
        larger = sides[room[1] > room[0]]
        if odd or spare > len(larger):
            return None
        if spare:
            lost += int(split.weight[larger[-spare:]].sum())
    bound = int(split.weight.sum() - lost - split.weight[starts >> 1].min())
    return Degrees(bound, None if guess is None else Links(guess, colour))


@kernel
def _two_colour(split: SplitGraph, colour: Index, queue: Index) -> bool:
    """Colour the vertices, the depot's apart, so that neighbours differ. False if that fails."""
    first, to, _, _ = split
    for root in range(START + 1, len(colour)):
        if colour[root] >= 0:
            continue
        colour[root], queue[0] = 0, root
        done, count = 0, 1
        while done < count:
            vertex = queue[done]
            done += 1
            for edge in range(first[vertex], first[vertex + 1]):
                other = to[edge]
                if colour[other] == colour[vertex]:
                    return False
                if other > START and colour[other] < 0:
                    colour[other], queue[count] = 1 - colour[vertex], other
                    count += 1
    return True


@kernel
def _list_from(split: SplitGraph, colour: Index, side: int, kept: Arcs) -> int:
    """List the edges from one colour to the other. Returns their number."""
    count = 0
    for vertex in range(len(colour)):
        if colour[vertex] == side:
            for edge in range(split.first[vertex], split.first[vertex + 1]):
                if colour[split.to[edge]] != side:
                    kept.to[count] = split.to[edge]
                    count += 1
        kept.first[vertex + 1] = count
    return count
