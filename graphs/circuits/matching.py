"""Maximum bipartite matching between two copies of a graph's vertices (Pothen and Fan).

Every stub can ask one neighbouring vertex for service, and can serve one stub. The two stubs of an
unsplit vertex must ask different neighbours. A stub that is served stays served, so whoever asks
first has priority.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from knightboard.graphs.circuits.circuit import transposed
from knightboard.graphs.circuits.move_lists import Arcs, Index, Mask, Rows
from knightboard.graphs.circuits.push_relabel import pour, restore
from knightboard.kernels.jit import kernel

_SLICE = 2_000_000  # edges looked at in one call of the kernel
MANY = 4096  # stubs; for fewer, pushing and relabelling would not repay its compilation
CLOSED = 2**31 - 1  # in `seen`: no augmenting path will ever pass this vertex


class Matching(NamedTuple):
    unsplit: Index  # as in `split_graph`
    asks: Index  # by stub: the vertex that serves it, or -1
    serves: Index  # by stub: the asking stub that it serves, or -1
    seen: Index  # by vertex: the last phase that reached it
    phase: Index  # one number
    stack: Rows


def empty_matching(unsplit: Index, size: int) -> Matching:
    asks, serves, seen = np.full((3, size), -1, np.int32)
    stack = tuple(np.empty((2, size), np.int32))
    return Matching(unsplit, asks, serves, seen, np.zeros(1, np.int32), stack)


def match(
    graph: Arcs,
    state: Matching,
    stubs: Index,
    check_clock: Callable[[], None],
    *,
    mutual: bool = True,
    back: Arcs | None = None,
) -> Index:
    """Serve as many of `stubs` as can be. Returns the others.

    If not `mutual`, it avoids pairs that serve each other, and the matching may not be maximum.
    `back` is the transposed graph, if the caller has it.
    """
    if mutual and len(stubs) >= MANY:
        unsplit, asks, serves, old = *state[:3], state.asks.copy()
        pour(graph, back or transposed(graph), unsplit, asks, serves, stubs, check_clock)
        restore(unsplit, old, asks, serves)
        stubs = stubs[asks[stubs] < 0]
    while len(stubs):
        state.phase[0] += 1
        done = 0
        while done < len(stubs):
            check_clock()
            done = _augment(graph, state, stubs, done, mutual)
        before, stubs = len(stubs), stubs[state.asks[stubs] < 0]
        if len(stubs) == before:
            break
    return stubs


def mates(state: Matching) -> Index:
    """By stub, the one that it serves or is served by, or -1. No stub may do both."""
    mate, givers = state.serves.copy(), np.flatnonzero(state.serves >= 0)
    mate[mate[givers]] = givers
    return mate


def adopt(state: Matching, mate: Index, among: Mask) -> None:
    """Let the stubs `among` ask their mates instead. Those that were served stay served."""
    before, askers = state.asks.copy(), np.flatnonzero(among & (mate >= 0))
    givers = mate[askers]
    state.asks[:] = state.serves[:] = -1
    state.asks[askers], state.serves[givers] = givers & ~state.unsplit[givers >> 1], askers
    restore(state.unsplit, before, state.asks, state.serves)


@kernel
def _augment(graph: Arcs, state: Matching, stubs: Index, done: int, mutual: bool) -> int:
    """Search depth first from each of `stubs[done:]`. Returns the new `done`.

    The searches of one phase share their marks, so a phase takes linear time. Phases read the
    lists in alternate directions, and look for a spare stub before they go deeper.
    """
    first, to = graph
    unsplit, asks, serves, seen, _, stack = state
    path, tried, phase = stack[0], stack[1], state.phase[0]
    work = 0
    while done < len(stubs) and work < _SLICE:
        path[0], tried[0], depth = stubs[done], -1, 0
        done += 1
        root = path[0] & ~unsplit[path[0] >> 1]
        seen[root] = max(seen[root], phase)
        spare = -1
        while depth >= 0 and spare < 0:
            vertex = path[depth] & ~unsplit[path[depth] >> 1]
            mine, twin = asks[vertex], asks[vertex + unsplit[vertex >> 1]]
            if not mutual:
                twin = serves[vertex]  # so that this one is passed over too
            begin, degree = first[vertex], first[vertex + 1] - first[vertex]
            if tried[depth] < 0:
                tried[depth] = 0
                work += degree + 1
                for edge in range(begin, begin + degree):
                    other = to[edge]
                    giver = other if serves[other] < 0 else other + unsplit[other >> 1]
                    if serves[giver] < 0 and other not in (mine, twin):
                        spare = giver
                        break
                if spare >= 0:
                    break
            rival = -1
            while tried[depth] < degree and rival < 0:
                other = to[begin + (tried[depth] if phase & 1 else degree - 1 - tried[depth])]
                if other not in (mine, twin):
                    for giver in range(other, other + 1 + unsplit[other >> 1]):
                        if seen[serves[giver] & ~unsplit[serves[giver] >> 1]] < phase:
                            rival = serves[giver]
                tried[depth] += rival < 0  # else come back for the vertex's other stub
            if rival < 0:
                depth -= 1
                continue
            seen[rival & ~unsplit[rival >> 1]] = phase
            depth += 1
            path[depth], tried[depth] = rival, -1
        while depth >= 0:
            stub = path[depth]
            given_up = asks[stub]
            serves[spare], asks[stub] = stub, spare & ~unsplit[spare >> 1]
            if depth:
                spare = given_up if serves[given_up] == stub else given_up + 1
            depth -= 1
    return done
