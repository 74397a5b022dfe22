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

import numpy as np

from knightboard.graphs.circuits.circuit import Circuit
from knightboard.graphs.circuits.matching import CLOSED, Matching, empty_matching, match
from knightboard.graphs.circuits.move_lists import Arcs, Index, Rows, Weights
from knightboard.graphs.circuits.split_graph import END, START, SplitGraph, split_graph
from knightboard.kernels.integers import int64
from knightboard.kernels.jit import kernel

_SMALL_GROUP = 64


def degree_bound(graph: Circuit, check_clock: Callable[[], None]) -> int | None:
    """No route of the case is worth more than this. None if the case has no route."""
    split = split_graph(graph, directed=False)
    check_clock()
    colour = colours(split)
    if colour is not None:
        sides = [
            set(colour[split.to[split.first[stub] : split.first[stub + 1]]].tolist())
            for stub in (END, START)
        ]
        bounds = []
        for last, first in product(*sides):
            colour[END], colour[START] = 1 - last, 1 - first
            bounds.append(_bound(split, colour, True, check_clock))
    else:
        bounds = [_bound(split, np.zeros(2 * graph.size, np.int32), False, check_clock)]
    return max((bound for bound in bounds if bound is not None), default=None)


def colours(split: SplitGraph) -> Index | None:
    """Colours 0 and 1 for the vertices, the depot's apart, such that every move changes colour."""
    colour = np.full(2 * len(split.unsplit), -1, np.int32)
    return colour if _two_colour(split, colour, np.empty_like(colour)) else None


def _bound(
    split: SplitGraph, colour: Index, coloured: bool, check_clock: Callable[[], None]
) -> int | None:
    """The bound for routes whose ends have the opposite colours to the depot's stubs."""
    size = len(colour)
    nodes = np.flatnonzero(split.unsplit)
    nodes = nodes[np.argsort(-split.weight[nodes], kind="stable")]
    fixed = np.flatnonzero(np.repeat(split.unsplit == 0, 2))
    graph = Arcs(split.first, split.to)
    if coloured:
        graph = Arcs(np.zeros_like(split.first), np.empty_like(split.to))
        _keep_unlike(split, colour, graph)
    matching = empty_matching(split.unsplit, size)
    if len(match(graph, matching, fixed.astype(np.int32), check_clock)):
        return None
    groups = (np.full(size, -1, np.int32), *np.zeros((2, size), np.int32))
    skipped, lost = np.zeros(2, np.int64), 0
    for alike in np.split(nodes, np.flatnonzero(np.diff(split.weight[nodes])) + 1):
        asking = (2 * alike[:, None] + (0, 1)).astype(np.int32).ravel()
        unserved = match(graph, matching, asking, check_clock)
        if len(unserved):
            before = skipped.sum()
            _count_skips(graph, matching, groups, unserved, colour, skipped)
            lost += int((skipped.sum() - before) * split.weight[alike[0]])
    starts = split.to[split.first[START] : split.first[START + 1]]
    if coloured:
        starts = starts[colour[starts] != colour[START]]
        sides = [nodes[colour[2 * nodes] == side] for side in (0, 1)]
        room = [
            2 * (len(sides[side]) - int(skipped[side])) + int((colour[fixed] == side).sum())
            for side in (0, 1)
        ]
        spare, odd = divmod(abs(room[0] - room[1]), 2)
        larger = sides[room[1] > room[0]]
        if odd or spare > len(larger):
            return None
        if spare:
            lost += int(split.weight[larger[-spare:]].sum())
    return int(split.weight.sum() - lost - split.weight[starts >> 1].min())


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
def _keep_unlike(split: SplitGraph, colour: Index, kept: Arcs) -> None:
    """List the edges that join two colours."""
    count = 0
    for vertex in range(len(colour)):
        for edge in range(split.first[vertex], split.first[vertex + 1]):
            if colour[split.to[edge]] != colour[vertex]:
                kept.to[count] = split.to[edge]
                count += 1
        kept.first[vertex + 1] = count


@kernel
def _count_skips(
    graph: Arcs, matching: Matching, groups: Rows, unserved: Index, colour: Index, skipped: Weights
) -> None:
    """Add to `skipped`, by colour, the nodes that the `unserved` stubs prove a route must skip.

    A stub's group is every vertex that could give way to it, and so on. Groups that meet are united
    (`parent` is a union-find forest), and the union skips at least what its parts do. Rounding up
    in many small groups proves more than in one large one, so the small ones go first.
    """
    first, to = graph
    unsplit, asks, serves, seen, _, stack = matching
    (parent, short, skips), queue = groups, stack[0]
    for limit in (_SMALL_GROUP, len(parent)):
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
                skipped[colour[root]] += 1
            unserved[index] = -1


def _find(parent: Index, vertex: int) -> int:
    while parent[vertex] != vertex:
        parent[vertex] = parent[parent[vertex]]
        vertex = parent[vertex]
    return vertex
