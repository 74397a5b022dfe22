"""The search's state: a set of edges, at most two to a node, and running sums over them.

Between exchanges the edges form one cycle. During one, the nodes with a single edge are loose.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightboard.heuristics.exchange.goal import (
    EXCLUDED,
    HAS_POSITION,
    HIGH,
    INTERSECTIONS,
    LOW,
    OBJECTIVE,
    TURNS,
    Goal,
)
from knightboard.heuristics.exchange.graph import NONE, Graph
from knightboard.heuristics.exchange.lines import Ints
from knightboard.kernels.integers import uint64
from knightboard.kernels.jit import inlined
from knightboard.problems.terms.tables import UNBOUNDED

TAKEN, TURNED, MET, LOOSE, LOGGED = range(5)  # counts of the edges as they are now
LENGTH, SIDE = 5, 6  # of the last cycle that was accepted
BEST, BEST_LENGTH = 7, 8  # of the best cycle that keeps every limit
CHAIN, TRACES, STEPS, EXCHANGES, NEXT_REVIEW = range(9, 14)

ALWAYS = 2**62  # the stamp of a fixed edge


class Cycle(NamedTuple):
    tally: Ints  # indexed by the constants above
    degree: Ints
    links: Ints  # by node: its edges, the first `degree` of two
    is_in: NDArray[np.bool_]  # by edge
    load: NDArray[np.int32]  # by slot: the edges whose lines meet that one
    loose: Ints
    log: Ints  # the edges that the current chain has switched, in order
    stamp: Ints  # by edge: the last chain that switched it
    touched: Ints  # by node: the last trace that found one of its edges switched
    cuts: Ints  # the places of those nodes
    order: Ints  # two sides: the accepted cycle's nodes, and a candidate's
    place: Ints  # two sides: where each node is in `order`
    runs: Ints  # a candidate, as (node, direction, length) of stretches of the accepted order
    sums: Ints  # by row: the weights of the nodes taken
    extra: Ints  # by row: what depends on the order, for the accepted cycle and a candidate
    price: NDArray[np.float64]  # by row: of a unit of the objective, or of one beyond a limit
    best: Ints  # as it is to be numbered


def empty_cycle(graph: Graph, goal: Goal) -> Cycle:
    nodes, edges, rows = len(graph.squares), len(graph.ends), len(goal.rows)

    def zeros(*shape: int) -> Ints:
        return np.zeros(shape, np.int64)

    cycle = Cycle(
        tally=zeros(NEXT_REVIEW + 1),
        degree=zeros(nodes),
        links=zeros(nodes, 2),
        is_in=np.zeros(edges, np.bool_),
        load=np.zeros(graph.slots, np.int32),
        loose=zeros(nodes),
        log=zeros(2 * edges + nodes),
        stamp=zeros(edges),
        touched=zeros(nodes),
        cuts=zeros(nodes),
        order=zeros(2, nodes),
        place=zeros(2, nodes),
        runs=zeros(nodes, 3),
        sums=zeros(rows),
        extra=zeros(2, rows),
        price=1 / goal.unit,
        best=zeros(nodes),
    )
    cycle.tally[BEST], cycle.stamp[graph.fixed] = UNBOUNDED, ALWAYS
    return cycle


@inlined
def other_end(graph: Graph, edge: int, node: int) -> int:
    return graph.ends[uint64(edge), 0] + graph.ends[uint64(edge), 1] - node


@inlined
def is_turn(graph: Graph, one: int, other: int) -> int:
    """1 if two edges of one node are moves that differ."""
    before, after = graph.heading[uint64(one)], graph.heading[uint64(other)]
    return int((before != after) & (before != NONE) & (after != NONE))


@inlined
def switch(graph: Graph, goal: Goal, cycle: Cycle, edge: int) -> None:
    """Take an edge out if it is in, or else put it in. Both its ends must then have room."""
    tally, links, at = cycle.tally, cycle.links, uint64(edge)
    sign = -1 if cycle.is_in[at] else 1
    cycle.is_in[at] = sign > 0
    for side in range(2):
        node = uint64(graph.ends[at, side])
        has_other = 2 * cycle.degree[node] + sign > 1
        cycle.degree[node] += sign
        if has_other:
            if sign < 0:
                links[node, 0] += links[node, 1] - edge
            links[node, 1] = edge
            tally[TURNED] += sign * is_turn(graph, links[node, 0], edge)
        else:
            links[node, 0] = edge
            tally[TAKEN] += sign
            for row in range(len(cycle.sums)):
                cycle.sums[row] += sign * goal.weight[node, row]
        _list_if_loose(cycle, graph.ends[at, side])
    heading = graph.heading[at]
    if heading != NONE:
        slot, first, offsets = graph.lines.slot[at], graph.lines.first, graph.lines.offsets
        tally[MET] += sign * cycle.load[uint64(slot)]
        for k in range(first[heading], first[heading + 1]):
            cycle.load[uint64(slot + offsets[uint64(k)])] += sign


@inlined
def _list_if_loose(cycle: Cycle, node: int) -> None:
    """Each switch makes a loose end firm or a firm one loose."""
    count = cycle.tally[LOOSE]
    if cycle.degree[uint64(node)] == 1:
        cycle.loose[uint64(count)], cycle.tally[LOOSE] = node, count + 1
        return
    at = count - 1
    while cycle.loose[uint64(at)] != node:
        at -= 1
    cycle.loose[uint64(at)], cycle.tally[LOOSE] = cycle.loose[uint64(count - 1)], count - 1


@inlined
def value(goal: Goal, cycle: Cycle, row: int, side: int) -> int:
    """A row's sum over the present edges, with what depends on the order as on one side."""
    total = cycle.sums[row] + cycle.extra[uint64(side), row]
    total += goal.rows[row, TURNS] * cycle.tally[TURNED]
    return total + goal.rows[row, INTERSECTIONS] * cycle.tally[MET]


@inlined
def excess(goal: Goal, row: int, total: int) -> int:
    """How far a sum is from keeping its limit."""
    beyond = max(goal.rows[row, LOW] - total, total - goal.rows[row, HIGH])
    return max(beyond, int(total == goal.rows[row, EXCLUDED]))


@inlined
def charge(goal: Goal, cycle: Cycle, row: int, total: int) -> float:
    """A row's part of the energy. However near a miss is, it costs a quarter of a unit.

    Positions jump, so there a far miss is not much worse than a near one: it costs by its root.
    """
    if row == OBJECTIVE:
        return cycle.price[row] * total
    beyond = float(excess(goal, row, total))
    if beyond and goal.rows[row, HAS_POSITION]:
        return cycle.price[row] * math.sqrt(beyond * goal.unit[row])
    return cycle.price[row] * (beyond + max(goal.unit[row] / 4 - 1, 0.0) if beyond else 0.0)


@inlined
def energy(goal: Goal, cycle: Cycle, side: int) -> float:
    """The objective and the penalties together."""
    total = 0.0
    for row in range(len(cycle.sums)):
        total += charge(goal, cycle, row, value(goal, cycle, row, side))
    return total


@inlined
def rise(goal: Goal, cycle: Cycle, row: int, change: int) -> float:
    """What the energy gains if one row's sum changes."""
    now = value(goal, cycle, row, cycle.tally[SIDE])
    return charge(goal, cycle, row, now + change) - charge(goal, cycle, row, now)
