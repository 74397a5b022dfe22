"""Cycles from the matching behind the degree bound, on a board of two colours.

That matching gives nearly every node two different neighbours, so unlike an assignment it has no
cycles of two. What is left to repair are the *loose* stubs, which have no mate. Each is passed
along an alternating path until it meets another, or makes a hole of a node that has one.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from knightboard.graphs.circuits.move_lists import Index, Mask, Weights
from knightboard.graphs.circuits.split_graph import SplitGraph
from knightboard.kernels import rng
from knightboard.kernels.integers import int64
from knightboard.kernels.jit import kernel
from knightboard.kernels.rng import State

LOOSE = -1
_OVER, _STUCK = LOOSE, -2
_UNCLAIMED, _NO_RANK = 2**60, 2**62  # added to the rank of a node as a hole, the lowest being best
_NEAR = 200  # stubs; a search that ends sooner is within a small group
_MOST_STEPS = 100  # in which one loose stub fills holes and makes others, to find a way out
_SLICE = 500_000  # stubs looked at in one call of the kernel


class Links(NamedTuple):
    """A matching of stubs."""

    mate: Index  # by stub: another, or LOOSE
    colour: Index  # by stub


class _Search(NamedTuple):
    mate: Index
    colour: Index
    queue: Index
    came_from: Index  # by stub, or -1 outside the running search
    claim: Index  # by node: a loose stub that could be passed to it, or -1
    has_waited: Mask  # by stub
    random: State
    work: Weights  # one number


def two_factor(
    graph: SplitGraph, links: Links, random: State, check_clock: Callable[[], None]
) -> Index | None:
    """A perfect matching of the stubs with few holes, or None if this method finds none.

    Small groups come first, since what they give up comes loose on the other colour. Then the
    colour with fewer loose stubs seeks the other. Only the surplus is paired off.
    """
    mate, colour = links.mate.copy(), links.colour
    queue, came_from, claim = np.full((3, len(mate)), -1, np.int32)
    has_waited, work = np.zeros(len(mate), np.bool_), np.zeros(1, np.int64)
    search = _Search(mate, colour, queue, came_from, claim, has_waited, random, work)
    loose, budget = np.flatnonzero(mate == LOOSE).astype(np.int32), _NEAR
    while len(loose):
        sides = sorted((loose[colour[loose] == side] for side in (0, 1)), key=len)
        stubs = loose if budget == _NEAR else sides[0] if len(sides[0]) else sides[1]
        is_surplus, done = budget > _NEAR and not len(sides[0]), 0
        while done < len(stubs):
            check_clock()
            if (done := _repair(graph, search, stubs, done, budget, is_surplus)) < 0:
                return None
        loose, budget = np.flatnonzero(mate == LOOSE).astype(np.int32), len(mate) + _NEAR
    return mate


@kernel
def _repair(
    graph: SplitGraph, search: _Search, stubs: Index, done: int, budget: int, is_surplus: bool
) -> int:
    """Settle `stubs[done:]` for a slice. Returns the new `done`, or -1 if one cannot be settled."""
    mate, search.work[0] = search.mate, 0
    while done < len(stubs) and search.work[0] < _SLICE:
        stub, step = int64(stubs[done]), 0
        done += 1
        while stub >= 0 and mate[stub] == LOOSE:
            stub = _pass_on(graph, search, stub, budget, is_surplus, step)
            step += 1
            if stub == _STUCK:
                return -1
    return done


def _pass_on(
    graph: SplitGraph, search: _Search, root: int, budget: int, is_surplus: bool, step: int
) -> int:
    """Search breadth first from a loose stub, and make the best change that it finds.

    That is, in this order: a link to another loose stub; a hole of a node that has one, or that
    one has claimed; claiming what it reaches, once; filling a hole; a hole of a lightest node.
    Two steps in ten may not fill, so that it gives up two nodes where one does not help.
    Returns the stub that the change leaves loose, if any.
    """
    first, to, unsplit, weight = graph
    mate, colour, queue, came_from, claim, has_waited, random, work = search
    queue[0], came_from[root] = root, root
    at, count, ties, rank, is_paired = 0, 1, 0, _NO_RANK, False
    last = other_end = before_hole = hole = dropped = -1
    while at < min(count, budget) and other_end < 0 and not is_paired:
        stub = queue[at]
        at += 1
        node = stub >> 1
        if unsplit[node] and stub ^ 1 != root:
            is_claimed = claim[node] not in (-1, root) and mate[claim[node]] == LOOSE
            own = 2 * weight[node] + (mate[stub ^ 1] != LOOSE) * (1 if is_claimed else _UNCLAIMED)
            ties = 1 if own < rank else ties + (own == rank)
            if own <= rank and not rng.below(random, ties):
                dropped, rank, is_paired = stub, own, is_surplus and mate[stub ^ 1] == LOOSE
        vertex = stub & ~unsplit[node]
        kept = mate[stub ^ 1] if unsplit[node] else LOOSE
        for edge in range(first[vertex], first[vertex + 1]):
            other = to[edge]
            if colour[other] == colour[stub]:  # at a free end; a path might come back on itself
                continue
            if other in (kept & ~unsplit[kept >> 1], mate[stub] & ~unsplit[mate[stub] >> 1]):
                continue
            for taken in range(other, other + 1 + unsplit[other >> 1]):
                freed = mate[taken]
                if freed == LOOSE:
                    last, other_end = stub, taken
                elif freed == taken ^ 1 and unsplit[other >> 1]:
                    if hole < 0 or not rng.below(random, 3):
                        before_hole, hole = stub, taken
                elif came_from[freed] < 0 and came_from[freed ^ unsplit[freed >> 1]] < 0:
                    queue[count], came_from[freed] = freed, stub
                    count += 1
    work[0] += at
    loose = _OVER
    if other_end < 0 and (at == count or is_paired):
        if rank >= _UNCLAIMED and not step and not has_waited[root]:
            has_waited[root] = True
            for at in range(count):
                claim[queue[at] >> 1] = root
        elif rank >= _UNCLAIMED and hole >= 0 and step < _MOST_STEPS and step % 10 < 8:
            last, other_end, loose = before_hole, hole, hole ^ 1
        elif dropped >= 0:
            last, other_end, loose = dropped, dropped ^ 1, mate[dropped ^ 1]
        else:
            loose = _STUCK
    if loose >= 0:
        mate[loose] = LOOSE
    while other_end >= 0:
        given_up = mate[last]
        mate[last], mate[other_end] = other_end, last
        last, other_end = came_from[last], given_up if last != root else -1
    for at in range(count):
        came_from[queue[at]] = -1
    return int64(loose)
