"""One exchange, grown as an ejection chain in the manner of Lin and Kernighan.

A chain takes an edge out, which leaves two loose ends. Each step then mends one end, the head: it
links it to a neighbour, which gives up an edge if it has two, or it drops the head from the route.
With no end left loose, the chain is an alternating cycle: a 2-, 3- or k-exchange, or through a
depot a rotation of Pósa's. Every edge comes and goes with its whole orbit, so symmetry is kept.
"""

import math
from typing import NamedTuple

import numpy as np

from knightboard.heuristics.exchange.cycle import (
    ALWAYS,
    CHAIN,
    LENGTH,
    LOGGED,
    LOOSE,
    SIDE,
    STEPS,
    TAKEN,
    Cycle,
    energy,
    is_turn,
    other_end,
    rise,
    switch,
)
from knightboard.heuristics.exchange.goal import INTERSECTIONS, TURNS, Goal
from knightboard.heuristics.exchange.graph import NONE, Graph
from knightboard.heuristics.exchange.order import accept
from knightboard.kernels import rng
from knightboard.kernels.integers import int64, uint64
from knightboard.kernels.jit import inlined

_DEPTH, _FIRST_DEPTH = 50, 1000  # the most steps in a chain, and in one that starts from nothing
_MOST_NEIGHBOURS = 16  # that a step looks at
_SCANS_IN_A_STEP = 256
_DRAWS = 256
# Gumbel's noise: taking the least of noisy prices then draws by their Boltzmann weights.
_NOISE = np.log(-np.log((np.arange(_DRAWS) + 0.5) / _DRAWS))


class Style(NamedTuple):
    """How chains are grown. Energies are in units of the objective."""

    heat: float  # an exchange that adds d is accepted with probability exp(-d / heat)
    blur: float  # the noise in choosing a step
    pull: float  # the price of each square's width between the loose ends
    slack: float  # how far above what would be accepted a chain may stray
    ruin: int  # the most squares that a chain begins by dropping
    inside: int  # of 16 chains, those that begin on the cycle though a square is left out


@inlined
def try_exchange(graph: Graph, goal: Goal, cycle: Cycle, style: Style, random: rng.State) -> None:
    """Grow one chain. It ends at the first cycle that is accepted, or else is undone."""
    tally, side = cycle.tally, cycle.tally[SIDE]
    tally[CHAIN] += 1
    tally[LOGGED] = 0
    most = math.inf
    if tally[LENGTH]:
        most = energy(goal, cycle, side) - style.heat * math.log(1 - rng.uniform(random)) + 1e-9
    hope = most  # for the energy while the order is unknown
    if goal.needs_order:
        hope -= math.log(1 - rng.uniform(random))
    slopes = _slope(goal, cycle, int64(TURNS)), _slope(goal, cycle, int64(INTERSECTIONS))
    add, cut, head = _opening(graph, cycle, style, random)
    drops = rng.below(random, style.ruin + 1) * rng.below(random, 2)
    depth = _DEPTH if tally[LENGTH] else _FIRST_DEPTH
    ceiling, now, onward = hope + style.slack, -math.inf, head
    for step in range(depth + 1):
        tally[STEPS] += 1
        kept = tally[LOGGED]
        if _make(graph, goal, cycle, add, cut, random):
            after = energy(goal, cycle, side)
            if tally[LOOSE]:
                kept, now, head = tally[LOGGED], after, onward
            elif after <= hope and accept(graph, goal, cycle, most):
                return
        if step <= drops:
            ceiling = max(ceiling, now + style.slack)
        is_over = step == depth or now > ceiling or kept == 0 or add == cut == NONE
        while tally[LOGGED] > (0 if is_over else kept):
            tally[LOGGED] -= 1
            switch(graph, goal, cycle, cycle.log[uint64(tally[LOGGED])])
        if is_over:
            return
        head, tail = _ends(graph, cycle, head)
        add, cut = NONE, cycle.links[uint64(head), 0]
        if step >= drops or cycle.stamp[uint64(cut)] == ALWAYS:
            add, cut = _choose(graph, goal, cycle, style, head, tail, hope - now, slopes, random)
        onward = head if add == NONE else other_end(graph, add, head)
        onward = onward if cut == NONE else other_end(graph, cut, onward)


def _slope(goal: Goal, cycle: Cycle, term: int) -> float:
    """The price of one more turn or intersection: in each row, else the gain from one fewer."""
    total = 0.0
    for row in range(len(goal.rows)):
        factor = goal.rows[row, term]
        if factor:
            total += rise(goal, cycle, row, factor) or -rise(goal, cycle, row, -factor)
    return total


@inlined
def _node_price(goal: Goal, cycle: Cycle, node: int) -> float:
    """The price of taking a square that is left out, or of dropping one that is taken."""
    total, sign = 0.0, -1 if cycle.degree[uint64(node)] else 1
    for row in range(len(goal.rows)):
        weight = goal.weight[uint64(node), row]
        if weight:
            total += rise(goal, cycle, row, sign * weight)
    return total


@inlined
def _opening(graph: Graph, cycle: Cycle, style: Style, random: rng.State) -> tuple[int, int, int]:
    """The edge to add, the edge to cut and the head, for a chain's first step."""
    tally, way = cycle.tally, rng.below(random, 16)
    at = rng.below(random, len(graph.open))
    node = graph.open[uint64(at)]
    if tally[LOOSE] and not tally[LENGTH]:
        node = cycle.loose[rng.below(random, tally[LOOSE])]
    elif way == 0 and not graph.is_closed:
        node = graph.source + rng.below(random, 2)
        return NONE, cycle.links[node, int(cycle.stamp[cycle.links[node, 0]] == ALWAYS)], node
    elif way < style.inside and tally[LENGTH]:
        node = cycle.order[tally[SIDE], uint64(rng.below(random, tally[LENGTH]))]
    elif tally[TAKEN] < len(graph.open):
        while cycle.degree[uint64(node)]:
            at = at - 1 if at else len(graph.open) - 1
            node = graph.open[uint64(at)]
            tally[STEPS] += at % _SCANS_IN_A_STEP == 1
    count = graph.first[node + 1] - graph.first[node]
    if cycle.degree[node] == 2:
        return NONE, cycle.links[node, rng.below(random, 2)], node
    return graph.edges[graph.first[node] + rng.below(random, count)] if count else NONE, NONE, node


@inlined
def _make(graph: Graph, goal: Goal, cycle: Cycle, add: int, cut: int, random: rng.State) -> bool:
    """Cut one orbit and add another, cutting whatever else is in its way. False if that fails."""
    tally, adding, cutting = cycle.tally, add, cut
    if (add == NONE and cut == NONE) or (add != NONE and cycle.is_in[uint64(add)]):
        return False
    while adding != NONE or cutting != NONE:
        if cutting == NONE:
            for side in range(2):
                node = uint64(graph.ends[uint64(adding), side])
                if cycle.degree[node] == 2:
                    cutting = cut = _spare_edge(graph, cycle, node, random)
                    if cut == NONE:
                        return False
        edge = adding if cutting == NONE else cutting
        if cycle.stamp[uint64(edge)] == ALWAYS:
            return False
        switch(graph, goal, cycle, edge)
        cycle.stamp[uint64(edge)], cycle.log[uint64(tally[LOGGED])] = tally[CHAIN], edge
        tally[LOGGED] += 1
        image = graph.image[uint64(edge)]
        if cutting == NONE:
            adding = NONE if image == add else image
        else:
            cutting = NONE if image == cut else image
    return True


@inlined
def _spare_edge(graph: Graph, cycle: Cycle, node: int, random: rng.State) -> int:
    """One of a node's two edges that this chain has not added, or NONE."""
    first = rng.below(random, 2)
    for k in (first, 1 - first):
        if cycle.stamp[cycle.links[node, k]] < cycle.tally[CHAIN]:
            return cycle.links[node, k]
    return NONE


@inlined
def _ends(graph: Graph, cycle: Cycle, head: int) -> tuple[int, int]:
    """The loose end to mend, a square if possible, and the nearest other loose square or NONE."""
    tail, least = NONE, math.inf
    for at in range(cycle.tally[LOOSE]):
        if cycle.degree[uint64(head)] != 1 or head >= graph.source:
            head = cycle.loose[at]
    for at in range(cycle.tally[LOOSE]):
        node = cycle.loose[at]
        if node != head and node < graph.source and _distance(graph, head, node) < least:
            tail, least = node, _distance(graph, head, node)
    return head, tail


@inlined
def _distance(graph: Graph, node: int, tail: int) -> int:
    if tail == NONE or node >= graph.source:
        return 0
    squares, one, other = graph.squares, uint64(node), uint64(tail)
    return abs(squares[one, 0] - squares[other, 0]) + abs(squares[one, 1] - squares[other, 1])


@inlined
def _choose(
    graph: Graph,
    goal: Goal,
    cycle: Cycle,
    style: Style,
    head: int,
    tail: int,
    room: float,
    slopes: tuple[float, float],
    random: rng.State,
) -> tuple[int, int]:
    """The edge to add and the edge to cut: by their estimated price, blurred by noise.

    A link to another loose end comes first, if it would add no more than `room`.
    """
    chain, links, load, slot = cycle.tally[CHAIN], cycle.links, cycle.load, graph.lines.slot
    per_turn, per_intersection = slopes
    held, draw = links[uint64(head), 0], rng.below(random, 2**31)
    add, cut, least = NONE, NONE, math.inf
    if not goal.squares and cycle.stamp[uint64(held)] != ALWAYS:
        least = _node_price(goal, cycle, head)
        least += style.pull * _distance(graph, other_end(graph, held, head), tail)
        least += style.blur * _NOISE[draw % _DRAWS] - per_intersection * load[slot[held]]
        cut = held
    first, last = graph.first[uint64(head)], graph.first[uint64(head + 1)]
    if last - first > _MOST_NEIGHBOURS:
        first = max(first, last - 1 - rng.below(random, last - first + _MOST_NEIGHBOURS))
        last = min(last, first + _MOST_NEIGHBOURS)
    for arc in range(first, last):
        edge, node = graph.edges[uint64(arc)], graph.near[uint64(arc)]
        if cycle.stamp[uint64(edge)] >= chain or edge == held:
            continue
        price = per_intersection * load[uint64(slot[uint64(edge)])]
        price += per_turn * is_turn(graph, held, edge)
        degree = cycle.degree[uint64(node)]
        for k in range(max(degree, 1)):
            draw = draw * 1664525 + 1013904223 & 0xFFFF_FFFF
            ejected, score = NONE, price + style.blur * _NOISE[uint64(draw >> 24)]
            if degree == 2:
                ejected, kept = links[uint64(node), k], links[uint64(node), 1 - k]
                if cycle.stamp[uint64(ejected)] >= chain:
                    continue
                score -= per_intersection * load[uint64(slot[uint64(ejected)])]
                score += per_turn * (is_turn(graph, kept, edge) - is_turn(graph, kept, ejected))
                score += style.pull * _distance(graph, other_end(graph, ejected, node), tail)
            elif degree == 0:
                score += _node_price(goal, cycle, node)
                score += style.pull * _distance(graph, node, tail)
            else:
                closing = price + per_turn * is_turn(graph, links[uint64(node), 0], edge)
                if (closing > room and cycle.tally[LOOSE] == 2) or draw >> 16 & 7 == 0:
                    continue
                score -= 1e6
            if score < least:
                add, cut, least = edge, ejected, score
    return add, cut
