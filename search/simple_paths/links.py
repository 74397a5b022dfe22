"""Which edges a route has, which it cannot have, and what follows from that.

A route is taken as a cycle: an open one runs on to the sink, which counts as joined to its start.
So a node has two edges, or none if it may be left out. The edges that are IN form fragments.
"""

from typing import Any, NamedTuple

from knightboard.kernels.integers import uint64
from knightboard.kernels.jit import inlined
from knightboard.search.simple_paths.net import Net

OPEN, IN, OUT = 0, 1, 2

# The places in `Links.tally`.
DECIDED, SETTLED = 0, 1  # how long the trail is, and how much of it the counts below include
LOOSE = 2  # edge ends still lacking at nodes that are required, or have an edge; 0 once closed
MEETINGS, MOST_MEETINGS = 3, 4  # intersections among the edges that are IN, and their limit


class Links(NamedTuple):
    state: Any  # by edge
    hits: Any  # by edge: the edges that are IN and meet it
    required: Any  # by node: whether every route has it
    degree: Any  # by node: its edges that are IN
    spare: Any  # by node: its edges that are OPEN
    mate: Any  # by end of a fragment: its other end; a node without an edge is its own
    trail: Any  # the decided edges, in order
    tally: Any


@inlined
def decide(links: Links, edge: int, state: int) -> None:
    """Put an edge IN or OUT, unless it is decided. `settle` draws the consequences."""
    if links.state[edge] == OPEN:
        links.state[edge] = state
        links.trail[uint64(links.tally[DECIDED])] = edge
        links.tally[DECIDED] += 1


@inlined
def review(net: Net, links: Links, node: int) -> bool:
    """Decide a node's open edges if it leaves them no choice. False if it cannot have two."""
    degree, spare = links.degree[node], links.spare[node]
    if degree < 2 and degree + spare > 2:
        return True
    is_needed = degree > 0 or links.required[node]
    if is_needed and degree + spare < 2:
        return False
    if spare > 0 and (is_needed or spare == 1):
        state = IN if is_needed and degree < 2 else OUT
        for arc in range(net.first[node], net.first[node + 1]):
            decide(links, net.edge[arc], state)
    return True


@inlined
def _join(net: Net, links: Links, edge: int) -> bool:
    """Count an edge that is IN. False, with nothing changed, if no route can have it."""
    degree, mate, tally = links.degree, links.mate, links.tally
    a, b = net.ends[edge, 0], net.ends[edge, 1]
    low, high = min(mate[a], mate[b]), max(mate[a], mate[b])
    closes = mate[a] == b
    if degree[a] == 2 or degree[b] == 2 or tally[LOOSE] == 0 or (closes and tally[LOOSE] > 2):
        return False
    mate[low], mate[high] = high, low
    for node in (a, b):
        tally[LOOSE] += -1 if degree[node] > 0 or links.required[node] else 1
        degree[node] += 1
    if tally[LOOSE] > 2:  # this fragment is not the whole route, so it must not close
        for arc in range(net.first[low], net.first[low + 1]):
            if net.near[arc] == high:
                decide(links, net.edge[arc], OUT)
    tally[MEETINGS] += links.hits[edge]
    room, line = tally[MOST_MEETINGS] - tally[MEETINGS], net.lines.line[edge]
    for at in range(net.lines.first_shift[line], net.lines.first_shift[line + 1]):
        other = net.lines.drawn[uint64(net.lines.slot[edge] + net.lines.shifts[at])]
        if other >= 0:
            links.hits[other] += 1
            if links.hits[other] > room:
                decide(links, other, OUT)
    return True


@inlined
def _part(net: Net, links: Links, edge: int) -> None:
    """Undo `_join`. A node that it put inside a fragment still holds its old mate."""
    degree, mate, tally = links.degree, links.mate, links.tally
    for node in (net.ends[edge, 0], net.ends[edge, 1]):
        degree[node] -= 1
        tally[LOOSE] -= -1 if degree[node] > 0 or links.required[node] else 1
        mate[mate[node] if degree[node] > 0 else node] = node
    tally[MEETINGS] -= links.hits[edge]
    line = net.lines.line[edge]
    for at in range(net.lines.first_shift[line], net.lines.first_shift[line + 1]):
        other = net.lines.drawn[uint64(net.lines.slot[edge] + net.lines.shifts[at])]
        if other >= 0:
            links.hits[other] -= 1


@inlined
def settle(net: Net, links: Links) -> bool:
    """Follow up every decision, and those that it forces. False at a contradiction."""
    state, tally = links.state, links.tally
    while tally[SETTLED] < tally[DECIDED]:
        edge = links.trail[uint64(tally[SETTLED])]
        if state[edge] == IN and not _join(net, links, edge):
            return False
        tally[SETTLED] += 1
        links.spare[net.ends[edge, 0]] -= 1
        links.spare[net.ends[edge, 1]] -= 1
        for symmetry in range(net.images.shape[1]):
            image = net.images[edge, symmetry]
            decide(links, image, state[edge])
            if state[image] != state[edge]:
                return False
        for side in range(2 if tally[LOOSE] > 0 else 0):  # a closed cycle needs nothing more
            if not review(net, links, net.ends[edge, side]):
                return False
    return True


@inlined
def undo(net: Net, links: Links, mark: int) -> None:
    """Open every edge but the first `mark` of the trail."""
    tally = links.tally
    for at in range(tally[DECIDED] - 1, mark - 1, -1):
        edge = links.trail[uint64(at)]
        if at < tally[SETTLED]:
            links.spare[net.ends[edge, 0]] += 1
            links.spare[net.ends[edge, 1]] += 1
            if links.state[edge] == IN:
                _part(net, links, edge)
        links.state[edge] = OPEN
    tally[DECIDED] = tally[SETTLED] = mark
