"""Random alternating exchanges, accepted by Metropolis' rule.

An exchange cuts one link, which frees two stubs: the *head* and the *goal*. The head takes a
neighbour, whose old mate becomes the head, and so on until the head can take the goal. On the way
it may *fill* a hole or *drop* a node. Each leg is the shortest one, by breadth-first search. Most
searches get a small budget and a few a large one, so local repairs stay cheap while a hole can
still travel across the board.
"""

from typing import NamedTuple

import numpy as np

from knightboard.graphs.circuits.circuit import DEPOT
from knightboard.graphs.circuits.move_lists import Index, Weights
from knightboard.graphs.circuits.split_graph import START, SplitGraph
from knightboard.heuristics.longest.cycles import HEAVY, HOLE, Cycles, join, measure, settle, undo
from knightboard.kernels import rng
from knightboard.kernels.integers import int64
from knightboard.kernels.jit import kernel
from knightboard.kernels.rng import State

CLOSE, FILL, DROP = 0, 1, 2
_FAN = 32  # neighbours tried from one stub; a free end has the whole board for neighbours
BEST, WORK, EXCHANGES, ACCEPTED, _SAVED_AT = range(5)


class Annealer(NamedTuple):
    best_mate: Index
    tally: Weights  # indexed by the constants above
    queue: Index
    came_from: Index  # by stub, or -1 outside the running search
    random: State


def new_annealer(cycles: Cycles, random: State) -> Annealer:
    size = len(cycles.mate)
    tally = np.array([-1, 0, 0, 0, -size], np.int64)
    return Annealer(
        cycles.mate.copy(), tally, np.empty(size, np.int32), np.full(size, -1, np.int32), random
    )


@kernel
def anneal(
    graph: SplitGraph,
    cycles: Cycles,
    annealer: Annealer,
    charge: float,
    heat: float,
    may_skip: bool,
    target: int,
    work: int,
) -> bool:
    """Try exchanges until `work` is spent. True as soon as the route is worth `target`."""
    weight, mate, tally, random = graph.weight, cycles.mate, annealer.tally, annealer.random
    label, mass = cycles.label, cycles.mass
    until = tally[WORK] + work
    while True:
        value = mass[label[DEPOT]] - HEAVY - weight[mate[START] >> 1]
        last = value >= target or tally[WORK] >= until
        # On a large board, saving every improvement would take longer than finding it.
        if value > tally[BEST] and (last or tally[WORK] - tally[_SAVED_AT] > len(mate) >> 4):
            tally[BEST], tally[_SAVED_AT] = value, tally[WORK]
            for stub in range(len(mate)):
                annealer.best_mate[stub] = mate[stub]
        if last:
            return bool(value >= target)
        tally[EXCHANGES] += 1
        tally[WORK] += 8
        # While there are many cycles, each has its partners close by.
        ceiling = 24 + 12 * len(label) / cycles.labels[0, -1]
        budget = int(min(16 / (1 - rng.uniform(random)) ** 1.25, ceiling))
        allowed = -heat * np.log(1 - rng.uniform(random))
        if _rewire(graph, cycles, annealer, budget, may_skip, charge + allowed):
            limit = 64 * (budget + cycles.cuts[-1])
            steps = measure(weight, cycles, limit)
            tally[WORK] += steps >> 3
            if steps < limit:
                tally[ACCEPTED] += settle(weight, cycles, charge, allowed)
        undo(mate, cycles.old_mate, cycles.cuts)


@kernel
def sweep(graph: SplitGraph, cycles: Cycles, begin: int, end: int, settled: int) -> int:
    """Merge cycles wherever two links lie side by side, at the stubs from `begin` to `end`.

    This simplest exchange cannot fail, and most cycles fall to it. Returns the number of merges.
    The stubs of the cycle `settled` are passed over.
    """
    first, to, unsplit, weight = graph
    mate, label, old_mate, cuts = cycles.mate, cycles.label, cycles.old_mate, cycles.cuts
    merges = 0
    for stub in range(begin, end):
        if label[stub >> 1] == settled:
            continue
        vertex = stub & ~unsplit[stub >> 1]
        for edge in range(first[vertex], min(first[vertex + 1], first[vertex] + _FAN)):
            other = to[edge]
            mine, theirs = label[stub >> 1], label[other >> 1]
            if mine == theirs or min(mine, theirs) == HOLE:
                continue
            goal = int64(mate[stub])
            goal_vertex = goal & ~unsplit[goal >> 1]
            for taken in range(other, other + 1 + unsplit[other >> 1]):
                freed = int64(mate[taken])
                if _beside(graph, freed & ~unsplit[freed >> 1], goal_vertex):
                    join(mate, old_mate, cuts, stub, int64(taken))
                    join(mate, old_mate, cuts, freed, goal)
                    measure(weight, cycles, int64(HEAVY))
                    merges += settle(weight, cycles, 0.0, 0.0)
                    break
    return merges


def _beside(graph: SplitGraph, vertex: int, other: int) -> bool:
    """Whether two vertices are neighbours, looked up in the shorter list."""
    first, to = graph.first, graph.to
    if first[vertex + 1] - first[vertex] > first[other + 1] - first[other]:
        vertex, other = other, vertex
    found = False
    for edge in range(first[vertex], first[vertex + 1]):
        found |= to[edge] == other
    return found


def _choose_stub(graph: SplitGraph, cycles: Cycles, random: State, may_skip: bool) -> int:
    """A stub at a hole, on a cycle, or near either."""
    first, to, unsplit, _ = graph
    mate, holes, labels = cycles.mate, cycles.holes, cycles.labels
    if may_skip and holes[0, -1] and rng.uniform(random) < (0.06 if labels[0, -1] > 1 else 0.87):
        stub = 2 * holes[0, rng.below(random, holes[0, -1])]
    else:
        name = labels[0, rng.below(random, labels[0, -1])]
        stub = cycles.member[name]
        for _ in range(1 + rng.below(random, 3)):
            stub = mate[stub ^ 1]
        cycles.member[name] = stub
    while rng.uniform(random) < 0.12:
        vertex = stub & ~unsplit[stub >> 1]
        if first[vertex + 1] > first[vertex]:
            stub = to[first[vertex] + rng.below(random, first[vertex + 1] - first[vertex])]
    return stub ^ rng.below(random, 2)


def _rewire(
    graph: SplitGraph,
    cycles: Cycles,
    annealer: Annealer,
    budget: int,
    may_skip: bool,
    affordable: float,
) -> bool:
    """Make one random exchange. False if it could not be closed, or loses too much weight."""
    first, to, unsplit, weight = graph
    mate, old_mate, cuts, label = cycles.mate, cycles.old_mate, cycles.cuts, cycles.label
    random = annealer.random
    head = int64(_choose_stub(graph, cycles, random, may_skip))
    goal = int64(mate[head])
    at_hole = goal == head ^ 1
    gain = weight[head >> 1] if at_hole else 0
    # Where moves change colour, nodes come and go in pairs.
    events = 0
    if may_skip:
        events = (1 if at_hole else 0) + (2 if rng.uniform(random) < 0.4 else 0)
        if rng.uniform(random) < 0.05:
            events ^= 1
    join(mate, old_mate, cuts, head, goal)
    kept = head  # a stub whose new link the later legs must leave alone
    if not events or (not at_hole and rng.uniform(random) < 0.6):
        vertex = head & ~unsplit[head >> 1]
        degree, taken = first[vertex + 1] - first[vertex], -1
        for _ in range(min(degree, 4)):  # a few tries for a neighbour on another cycle
            other = to[first[vertex] + rng.below(random, degree)]
            if other >> 1 != goal >> 1 and mate[other] != other ^ 1:
                taken = other + rng.below(random, 1 + unsplit[other >> 1])
                if label[other >> 1] != label[head >> 1]:
                    break
        if taken < 0 or (unsplit[head >> 1] and mate[taken] >> 1 == head >> 1):
            return False
        head = int64(mate[taken])
        join(mate, old_mate, cuts, kept, int64(taken))
    for left in range(events, -1, -1):
        aim = CLOSE if not left else DROP if rng.below(random, 2) else FILL
        if not left and gain + affordable < 0:
            return False
        head = leg(graph, cycles, annealer, head, goal, kept, aim, budget)
        if head < 0:
            return False
        if aim == FILL:
            gain += weight[head >> 1]
        elif aim == DROP:
            gain -= weight[head >> 1]
            if head ^ 1 == goal:
                break
            freed = int64(mate[head ^ 1])
            join(mate, old_mate, cuts, head, head ^ 1)
            head = freed
    join(mate, old_mate, cuts, head, goal)
    return True


def leg(
    graph: SplitGraph,
    cycles: Cycles,
    annealer: Annealer,
    head: int,
    goal: int,
    kept: int,
    aim: int,
    budget: int,
) -> int:
    """Move the head along an alternating path. Returns the new head, or -1.

    It stops next to the goal, on the free side of a hole that it has entered, or on the lightest
    node that it could drop. No link is used twice, so the matching stays one.
    """
    first, to, unsplit, weight = graph
    mate, old_mate, cuts = cycles.mate, cycles.old_mate, cycles.cuts
    queue, came_from, random = annealer.queue, annealer.came_from, annealer.random
    if aim == DROP:
        budget = 1 + rng.below(random, 1 + rng.below(random, budget))
    goal_vertex = goal & ~unsplit[goal >> 1]
    turn = rng.below(random, 1 << 30)
    queue[0], came_from[head] = head, head
    at, count, found = 0, 1, -1
    while at < min(count, budget) and (found < 0 or aim == DROP):
        stub = queue[at]
        at += 1
        node = stub >> 1
        if aim == DROP and node != DEPOT and (found < 0 or weight[node] <= weight[found >> 1]):
            found = stub
        vertex = stub & ~unsplit[node]
        begin, degree = first[vertex], first[vertex + 1] - first[vertex]
        # Joining a node to its other neighbour would make a cycle of two.
        beside = mate[stub ^ 1] & ~1 if unsplit[node] and stub ^ 1 != goal else -1
        edge = (turn + at) % max(degree, 1)
        for _ in range(min(degree, _FAN)):
            other = to[begin + edge]
            edge = edge + 1 if edge + 1 < degree else 0
            if other == beside and unsplit[other >> 1]:
                continue
            if other == goal_vertex and aim == CLOSE:
                found = stub
                break
            for taken in range(other, other + 1 + unsplit[other >> 1]):
                freed = mate[taken]
                if taken in (goal, head, kept) or freed == kept:
                    continue
                if came_from[freed] >= 0 or came_from[taken] >= 0:
                    continue
                if freed != taken ^ 1 or (aim == FILL and found < 0):
                    queue[count], came_from[freed] = freed, stub
                    count += 1
                    if freed == taken ^ 1:
                        found = freed
        if degree > _FAN and aim == CLOSE and _beside(graph, int64(vertex), goal_vertex):
            found = stub
    annealer.tally[WORK] += at
    stub = found
    taken = mate[stub]
    while found >= 0 and stub != head:
        stub = came_from[stub]
        taken, joined = mate[stub], taken
        join(mate, old_mate, cuts, int64(stub), int64(joined))
    for at in range(count):
        came_from[queue[at]] = -1
    return found
