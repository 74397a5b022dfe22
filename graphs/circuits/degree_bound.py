"""An upper bound from degrees: a visited node has two different neighbours on the route.

Let every site ask for as many neighbours as it has ports, and serve as many. A maximum matching
finds the groups that ask for more than their neighbours can give (Hall's theorem). A skipped node
asks for two less, so a group that is `d` short skips at least `d / 2` nodes, rounded up. Sites ask
in order of falling weight, so each such node weighs at least as much as the one that ran short.

Where every move changes colour, the route also has as many ports of one colour as of the other,
so a node skipped on one side costs one on the other.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import product

import numpy as np

from knightboard.graphs.circuits.circuit import Circuit
from knightboard.graphs.circuits.move_lists import Arcs, Index, Weights
from knightboard.graphs.circuits.split_graph import END, START, Ports, ports
from knightboard.graphs.matching import CLOSED, Matching, empty_matching, match
from knightboard.kernels.integers import int64
from knightboard.kernels.jit import kernel

_SMALL_GROUP = 64


def degree_bound(graph: Circuit, check_clock: Callable[[], None]) -> int | None:
    """No route of the case is worth more than this. None if the case has no route."""
    sites = ports(graph, directed=False)
    check_clock()
    colour = colours(sites)
    if colour is not None:
        sides = [
            np.unique(colour[sites.to[sites.first[port] : sites.first[port + 1]]])
            for port in (END, START)
        ]
        bounds = []
        for last, first in product(*sides):
            colour[END], colour[START] = 1 - last, 1 - first
            bounds.append(_bound(sites, colour, True, check_clock))
    else:
        bounds = [_bound(sites, np.zeros(2 * graph.size, np.int32), False, check_clock)]
    return max((bound for bound in bounds if bound is not None), default=None)


def colours(sites: Ports) -> Index | None:
    """Colours 0 and 1 for the sites, the depot's apart, such that every move changes colour."""
    colour = np.full(2 * len(sites.loose), -1, np.int32)
    return colour if _two_colour(sites, colour, np.empty_like(colour)) else None


def _bound(
    sites: Ports, colour: Index, coloured: bool, check_clock: Callable[[], None]
) -> int | None:
    """The bound for routes whose ends have the opposite colours to the depot's ports."""
    size = len(colour)
    nodes = np.flatnonzero(sites.loose)
    nodes = nodes[np.argsort(-sites.weight[nodes], kind="stable")]
    fixed = np.flatnonzero(np.repeat(sites.loose == 0, 2))
    graph = Arcs(sites.first, sites.to)
    if coloured:
        graph = Arcs(np.zeros_like(sites.first), np.empty_like(sites.to))
        _keep_unlike(sites, colour, graph)
    matching = empty_matching(sites.loose, size)
    if len(match(graph, matching, fixed.astype(np.int32), check_clock)):
        return None
    groups = np.zeros((3, size), np.int32)
    groups[0] = -1
    skipped, lost = np.zeros(2, np.int64), 0
    for alike in np.split(nodes, np.flatnonzero(np.diff(sites.weight[nodes])) + 1):
        asking = (2 * alike[:, None] + (0, 1)).astype(np.int32).ravel()
        unserved = match(graph, matching, asking, check_clock)
        if len(unserved):
            before = skipped.sum()
            _count_skips(graph, matching, groups, unserved, colour, skipped)
            lost += int((skipped.sum() - before) * sites.weight[alike[0]])
    starts = sites.to[sites.first[START] : sites.first[START + 1]]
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
            lost += int(sites.weight[larger[-spare:]].sum())
    return int(sites.weight.sum() - lost - sites.weight[starts >> 1].min())


@kernel
def _two_colour(sites: Ports, colour: Index, queue: Index) -> bool:
    """Colour the sites, the depot's apart, so that neighbours differ. False if that fails."""
    first, to, _, _ = sites
    for root in range(START + 1, len(colour)):
        if colour[root] >= 0:
            continue
        colour[root], queue[0] = 0, root
        done, count = 0, 1
        while done < count:
            site = queue[done]
            done += 1
            for edge in range(first[site], first[site + 1]):
                other = to[edge]
                if colour[other] == colour[site]:
                    return False
                if other > START and colour[other] < 0:
                    colour[other], queue[count] = 1 - colour[site], other
                    count += 1
    return True


@kernel
def _keep_unlike(sites: Ports, colour: Index, kept: Arcs) -> int:
    """List the edges that join two colours."""
    count = 0
    for site in range(len(colour)):
        for edge in range(sites.first[site], sites.first[site + 1]):
            if colour[sites.to[edge]] != colour[site]:
                kept.to[count] = sites.to[edge]
                count += 1
        kept.first[site + 1] = count
    return count


@kernel
def _count_skips(
    graph: Arcs, matching: Matching, groups: Index, unserved: Index, colour: Index, skipped: Weights
) -> int:
    """Add to `skipped`, by colour, the nodes that the `unserved` ports prove a route must skip.

    A port's group is every site that could give way to it, and so on. Groups that meet are united
    (`parent` is a union-find forest), and the union skips at least what its parts do. Rounding up
    in many small groups proves more than in one large one, so the small ones go first.
    """
    first, to = graph
    loose, asks, serves, seen, _, stack = matching
    parent, short, skips, queue = groups[0], groups[1], groups[2], stack[0]
    for limit in (_SMALL_GROUP, len(parent)):
        for index in range(len(unserved)):
            if unserved[index] < 0:
                continue
            root = unserved[index] & ~1
            done, count, met = 0, 0, len(queue)
            if parent[root] < 0:
                parent[root], queue[0], count = root, root, 1
            while done < count <= limit:
                site = queue[done]
                done += 1
                for edge in range(first[site], first[site + 1]):
                    other = to[edge]
                    if other in (asks[site], asks[site + loose[site >> 1]]):
                        continue
                    for giver in range(other, other + 1 + loose[other >> 1]):
                        rival = serves[giver] & ~loose[serves[giver] >> 1]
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
    return 0


def _find(parent: Index, site: int) -> int:
    while parent[site] != site:
        parent[site] = parent[parent[site]]
        site = parent[site]
    return site
