"""Exchanges for a large board, which never walk the long cycles.

To learn whether an exchange splits a long cycle takes a walk along it. But two long cycles nearly
always lie side by side somewhere, so only short ones matter. These exchanges keep no books: the
caller labels the cycles anew after a whole pass of them, and sweeps.
"""

from knightboard.graphs.circuits.circuit import DEPOT
from knightboard.graphs.circuits.move_lists import Index
from knightboard.graphs.circuits.split_graph import SplitGraph
from knightboard.heuristics.longest.cycles import Cycles, join, undo
from knightboard.heuristics.longest.exchange import (
    ACCEPTED,
    CLOSE,
    DROP,
    EXCHANGES,
    FILL,
    WORK,
    Annealer,
    leg,
)
from knightboard.kernels import rng
from knightboard.kernels.integers import int64
from knightboard.kernels.jit import kernel

MERGE, TRADE, PAY, REFILL = range(4)  # what a pass may do to be rid of a cycle, or of a hole
_SHORT = 200  # nodes
_NEAR = 40  # searches close by, whose budget doubles after every fifth; as many may follow
_IN_THE_WAY = 16  # stubs, among which to find the node that blocks a merge


@kernel
def absorb(
    graph: SplitGraph,
    cycles: Cycles,
    annealer: Annealer,
    colour: Index,
    stubs: Index,
    done: int,
    means: int,
    work: int,
) -> int:
    """Treat the cycle or the hole at each of `stubs[done:]`. Returns the new `done`.

    MERGE joins a cycle to its surroundings. Where that fails, TRADE makes a hole on it or beside
    it and fills another, however far away, and PAY makes two holes. REFILL fills two.
    """
    mate, old_mate, cuts, tally = cycles.mate, cycles.old_mate, cycles.cuts, annealer.tally
    holes, random, until = cycles.holes, annealer.random, tally[WORK] + work
    while done < len(stubs) and tally[WORK] < until:
        stub = int64(stubs[done])
        done += 1
        if (mate[stub] == stub ^ 1) != (means == REFILL):
            continue
        far_work = 0
        for attempt in range(1 if means == REFILL else 2 * _NEAR):
            before = tally[WORK]
            tally[EXCHANGES] += 1
            tally[WORK] += 8
            for _ in range(rng.below(random, 12)):
                stub = int64(mate[stub ^ 1])
            stub ^= rng.below(random, 2)
            is_far = means == REFILL or (attempt >= _NEAR and means != PAY)
            budget = len(mate) if is_far else 16 << attempt % _NEAR // 5
            trades = means == TRADE and is_far and attempt % 4 > 0 and holes[0, -1] > 0
            if trades and colour[stub] != colour[2 * holes[0, rng.below(random, holes[0, -1])]]:
                stub = int64(mate[stub])
            pays = means == PAY and attempt >= _NEAR
            if means == REFILL or pays or (trades and attempt % 4 == 1):
                aim = DROP if pays else FILL
                is_kept = _swap_holes(graph, cycles, annealer, stub, aim, budget)
            else:
                is_kept = _merge(graph, cycles, annealer, stub, budget, trades)
            # A long exchange nearly always leaves short cycles, but seldom stubborn ones.
            if is_kept and (is_far or _all_long(cycles)):
                tally[ACCEPTED] += 1
                for at in range(cuts[-1]):
                    old_mate[cuts[at]] = -1
                cuts[-1] = 0
                break
            undo(mate, old_mate, cuts)
            far_work += (tally[WORK] - before) * is_far
            if far_work > len(mate) // 2:
                break
    return done


def _merge(
    graph: SplitGraph, cycles: Cycles, annealer: Annealer, stub: int, budget: int, trades: bool
) -> bool:
    """Link a stub to a neighbour on another cycle, and close the exchange by the shortest way."""
    first, to, unsplit, _ = graph
    mate, old_mate, cuts, label = cycles.mate, cycles.old_mate, cycles.cuts, cycles.label
    vertex, goal = stub & ~unsplit[stub >> 1], int64(mate[stub])
    degree, taken = first[vertex + 1] - first[vertex], -1
    for _ in range(min(degree, 8)):
        other = to[first[vertex] + rng.below(annealer.random, degree)]
        is_linked = other >> 1 in (goal >> 1, mate[stub ^ 1] >> 1)
        if label[other >> 1] != label[stub >> 1] and mate[other] != other ^ 1 and not is_linked:
            taken = other + rng.below(annealer.random, 1 + unsplit[other >> 1])
    if taken < 0:
        return False
    head = int64(mate[taken])
    join(mate, old_mate, cuts, stub, goal)
    join(mate, old_mate, cuts, stub, int64(taken))
    if trades:
        head = _trade(graph, cycles, annealer, head, goal, stub)
    if head >= 0:
        head = leg(graph, cycles, annealer, head, goal, stub, int64(CLOSE), budget)
    if head >= 0:
        join(mate, old_mate, cuts, head, goal)
    return head >= 0


def _trade(
    graph: SplitGraph, cycles: Cycles, annealer: Annealer, head: int, goal: int, kept: int
) -> int:
    """Drop a node close to the head, and fill another that is no lighter. Returns the new head."""
    mate, came_from = cycles.mate, annealer.came_from
    dropped = leg(graph, cycles, annealer, head, goal, kept, int64(DROP), int64(_IN_THE_WAY))
    if dropped < 0 or dropped ^ 1 in (goal, kept, int64(mate[kept])):
        return -1
    head = int64(mate[dropped ^ 1])
    join(mate, cycles.old_mate, cycles.cuts, dropped, dropped ^ 1)
    came_from[dropped] = came_from[dropped ^ 1] = dropped  # so that the search passes it over
    head = leg(graph, cycles, annealer, head, goal, kept, int64(FILL), len(mate))
    came_from[dropped] = came_from[dropped ^ 1] = -1
    return head if head >= 0 and graph.weight[head >> 1] >= graph.weight[dropped >> 1] else -1


def _swap_holes(
    graph: SplitGraph, cycles: Cycles, annealer: Annealer, stub: int, aim: int, budget: int
) -> bool:
    """Fill the hole at `stub`, or make one there; then fill or make one more."""
    mate, old_mate, cuts, weight = cycles.mate, cycles.old_mate, cycles.cuts, graph.weight
    head, goal = int64(mate[stub]), int64(mate[stub ^ 1])
    if stub >> 1 == DEPOT:
        return False
    kept, lost = (head, 0) if goal == stub else (stub, weight[stub >> 1])
    join(mate, old_mate, cuts, stub, stub ^ 1)
    head = leg(graph, cycles, annealer, head, goal, kept, aim, budget)
    if head < 0 or (aim == FILL and weight[head >> 1] < lost):
        return False
    if aim == FILL or head ^ 1 != goal:
        if aim == DROP:
            freed = int64(mate[head ^ 1])
            join(mate, old_mate, cuts, head, head ^ 1)
            head = freed
        head = leg(graph, cycles, annealer, head, goal, kept, int64(CLOSE), budget)
    if head >= 0:
        join(mate, old_mate, cuts, head, goal)
    return head >= 0


def _all_long(cycles: Cycles) -> bool:
    """Whether the exchange under way has left no short cycle."""
    mate, cuts = cycles.mate, cycles.cuts
    for at in range(cuts[-1]):
        origin = stub = cuts[at]
        for _ in range(_SHORT if origin < mate[origin] != origin ^ 1 else 0):
            stub = mate[stub ^ 1]
            if stub >> 1 == DEPOT:
                break
            if stub == origin:
                return False
    return True
