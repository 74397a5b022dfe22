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
_NEAR = 40  # searches close by, whose budget doubles after every fifth
_FAR = 3  # searches of the whole board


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

    MERGE joins a cycle to its surroundings. Where that fails, TRADE makes a hole of one of its
    nodes and fills another, however far away, and PAY makes two holes. REFILL fills two.
    """
    mate, old_mate, cuts, tally = cycles.mate, cycles.old_mate, cycles.cuts, annealer.tally
    holes, random, until = cycles.holes, annealer.random, tally[WORK] + work
    while done < len(stubs) and tally[WORK] < until:
        stub = int64(stubs[done])
        done += 1
        if (mate[stub] == stub ^ 1) != (means == REFILL):
            continue
        for attempt in range(1 if means == REFILL else _NEAR + (_NEAR if means == PAY else _FAR)):
            tally[EXCHANGES] += 1
            tally[WORK] += 8
            for _ in range(rng.below(random, 12)):
                stub = int64(mate[stub ^ 1])
            stub ^= rng.below(random, 2)
            is_far = means == REFILL or (attempt >= _NEAR and means != PAY)
            budget = len(mate) if is_far else 16 << attempt % _NEAR // 5
            if means == TRADE and attempt == _NEAR + 1 and holes[0, -1]:
                if colour[stub] != colour[2 * holes[0, rng.below(random, holes[0, -1])]]:
                    stub = int64(mate[stub])
                is_kept = _swap_holes(graph, cycles, annealer, stub, int64(FILL), budget)
            elif means == REFILL or (means == PAY and attempt >= _NEAR):
                aim = FILL if means == REFILL else DROP
                is_kept = _swap_holes(graph, cycles, annealer, stub, aim, budget)
            else:
                is_kept = _merge(graph, cycles, annealer, stub, budget)
            # A long exchange nearly always leaves short cycles, but seldom stubborn ones.
            if is_kept and (is_far or _all_long(cycles)):
                tally[ACCEPTED] += 1
                for at in range(cuts[-1]):
                    old_mate[cuts[at]] = -1
                cuts[-1] = 0
                break
            undo(mate, old_mate, cuts)
    return done


def _merge(graph: SplitGraph, cycles: Cycles, annealer: Annealer, stub: int, budget: int) -> bool:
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
    head = leg(graph, cycles, annealer, head, goal, stub, int64(CLOSE), budget)
    if head >= 0:
        join(mate, old_mate, cuts, head, goal)
    return head >= 0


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
