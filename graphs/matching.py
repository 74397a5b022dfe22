"""Maximum bipartite matching between two copies of a graph's sites (Pothen and Fan).

Every port can ask one neighbouring site for service, and can serve one port. The two ports of a
loose site must ask different neighbours. A port that is served stays served, so whoever asks
first has priority.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from knightboard.graphs.circuits.move_lists import Arcs, Index
from knightboard.kernels.jit import kernel

_SLICE = 2_000_000  # edges looked at in one call of the kernel
CLOSED = 2**31 - 1  # in `seen`: no augmenting path will ever pass this site


class Matching(NamedTuple):
    loose: Index  # as in `graphs.ports`
    asks: Index  # by port: the site that serves it, or -1
    serves: Index  # by port: the asking port that it serves, or -1
    seen: Index  # by site: the last phase that reached it
    phase: Index  # one number
    stack: Index


def empty_matching(loose: Index, size: int) -> Matching:
    asks, serves, seen = np.full((3, size), -1, np.int32)
    return Matching(loose, asks, serves, seen, np.zeros(1, np.int32), np.empty((2, size), np.int32))


def match(
    graph: Arcs,
    state: Matching,
    ports: Index,
    check_clock: Callable[[], None],
    *,
    mutual: bool = True,
) -> Index:
    """Serve as many of `ports` as can be. Returns the others.

    If not `mutual`, it avoids pairs that serve each other, and the matching may not be maximum.
    """
    while len(ports):
        state.phase[0] += 1
        done = 0
        while done < len(ports):
            check_clock()
            done = _augment(graph, state, ports, done, mutual)
        before, ports = len(ports), ports[state.asks[ports] < 0]
        if len(ports) == before:
            break
    return ports


@kernel
def _augment(graph: Arcs, state: Matching, ports: Index, done: int, mutual: bool) -> int:
    """Search depth first from each of `ports[done:]`. Returns the new `done`.

    The searches of one phase share their marks, so a phase takes linear time. Phases read the
    lists in alternate directions, and look for a spare port before they go deeper.
    """
    first, to = graph
    loose, asks, serves, seen, _, stack = state
    path, tried, phase = stack[0], stack[1], state.phase[0]
    work = 0
    while done < len(ports) and work < _SLICE:
        path[0], tried[0], depth = ports[done], -1, 0
        done += 1
        root = path[0] & ~loose[path[0] >> 1]
        seen[root] = max(seen[root], phase)
        spare = -1
        while depth >= 0 and spare < 0:
            site = path[depth] & ~loose[path[depth] >> 1]
            mine, twin = asks[site], asks[site + loose[site >> 1]]
            if not mutual:
                twin = serves[site]  # so that this one is passed over too
            begin, degree = first[site], first[site + 1] - first[site]
            if tried[depth] < 0:
                tried[depth] = 0
                work += degree + 1
                for edge in range(begin, begin + degree):
                    other = to[edge]
                    giver = other if serves[other] < 0 else other + loose[other >> 1]
                    if serves[giver] < 0 and other not in (mine, twin):
                        spare = giver
                        break
                if spare >= 0:
                    break
            rival = -1
            while tried[depth] < degree and rival < 0:
                other = to[begin + (tried[depth] if phase & 1 else degree - 1 - tried[depth])]
                if other not in (mine, twin):
                    for giver in range(other, other + 1 + loose[other >> 1]):
                        if seen[serves[giver] & ~loose[serves[giver] >> 1]] < phase:
                            rival = serves[giver]
                tried[depth] += rival < 0  # else come back for the site's other port
            if rival < 0:
                depth -= 1
                continue
            seen[rival & ~loose[rival >> 1]] = phase
            depth += 1
            path[depth], tried[depth] = rival, -1
        while depth >= 0:
            port = path[depth]
            given_up = asks[port]
            serves[spare], asks[port] = port, spare & ~loose[spare >> 1]
            if depth:
                spare = given_up if serves[given_up] == port else given_up + 1
            depth -= 1
    return done
