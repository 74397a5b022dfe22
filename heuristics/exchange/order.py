"""What depends on the order of a cycle. Only a candidate that is cheap enough gets this far."""

import math

from knightboard.heuristics.exchange.cycle import (
    BEST,
    BEST_LENGTH,
    EXCHANGES,
    LENGTH,
    LOGGED,
    SIDE,
    STEPS,
    TAKEN,
    TRACES,
    Cycle,
    energy,
    excess,
    other_end,
    value,
)
from knightboard.heuristics.exchange.goal import OBJECTIVE, TURNS, Goal
from knightboard.heuristics.exchange.graph import NONE, Graph
from knightboard.kernels.integers import int64, uint64

_COPIES_IN_A_STEP = 128  # nodes that can be renumbered in the time of one step of a chain


def accept(graph: Graph, goal: Goal, cycle: Cycle, most: float) -> bool:
    """Adopt the present edges, if they are one legal cycle with an energy of at most `most`."""
    tally = cycle.tally
    runs = _trace(graph, cycle) if tally[TAKEN] >= max(goal.squares, 3) else 0
    if not runs:
        return False
    side = 1 - tally[SIDE]
    _write_out(cycle, runs, side)
    tally[STEPS] += (tally[TAKEN] + len(goal.spellings) * len(goal.positions)) // _COPIES_IN_A_STEP
    chosen, least = int64(NONE), math.inf
    for spelling in range(len(goal.spellings)):
        if _is_legal(graph, cycle, side, goal.spellings[spelling, 2]):
            _price_order(graph, goal, cycle, side, spelling)
            _keep_if_best(goal, cycle, side, spelling)
            found = energy(goal, cycle, side)
            if found < least:
                chosen, least = spelling, found
    if chosen == NONE or least > most:
        return False
    _price_order(graph, goal, cycle, side, chosen)
    tally[SIDE], tally[LENGTH] = side, tally[TAKEN]
    tally[EXCHANGES] += 1
    return True


def _trace(graph: Graph, cycle: Cycle) -> int:
    """Fill `runs`, and return how many there are; 0 if the edges are more than one cycle.

    Untouched nodes are still in their accepted order, so the walk jumps over each stretch of them.
    """
    tally, side, length = cycle.tally, cycle.tally[SIDE], cycle.tally[LENGTH]
    start, previous = graph.source, graph.source + 1
    if graph.is_closed:
        start = _logged_node(graph, cycle)
        previous = other_end(graph, cycle.links[start, 0], start)
    cuts = _mark_cuts(graph, cycle, start)
    node, runs, seen = start, 0, 0
    while node != start or not runs:
        onward = other_end(graph, cycle.links[node, 0], node) - previous
        onward += other_end(graph, cycle.links[node, 1], node)
        way, size, previous = 1, 1, node
        if length and cycle.touched[onward] != tally[TRACES]:
            here, size = cycle.place[side, node], length
            way = 1 if _wrapped(cycle.place[side, onward] - here, length) == 1 else -1
            for at in range(cuts):
                size = min(size, _wrapped(way * (cycle.cuts[at] - here) - 1, length) + 1)
            previous = cycle.order[side, _wrapped(here + way * (size - 1), length)]
            onward = cycle.order[side, _wrapped(here + way * size, length)]
        cycle.runs[runs, 0], cycle.runs[runs, 1], cycle.runs[runs, 2] = node, way, size
        node, runs, seen = onward, runs + 1, seen + size
    return runs if seen == tally[TAKEN] else 0


def _logged_node(graph: Graph, cycle: Cycle) -> int:
    """A node of the cycle: one that the chain has touched, if any of those is left."""
    for at in range(2 * cycle.tally[LOGGED]):
        node = graph.ends[cycle.log[at >> 1], at & 1]
        if cycle.degree[node]:
            return int64(node)
    return int64(cycle.order[cycle.tally[SIDE], 0])


def _mark_cuts(graph: Graph, cycle: Cycle, start: int) -> int:
    """Mark `start` and the ends of the switched edges as touched, and list their old places."""
    tally, side, cuts = cycle.tally, cycle.tally[SIDE], 0
    tally[TRACES] += 1
    for at in range(-1, 2 * tally[LOGGED]):
        node = start if at < 0 else graph.ends[cycle.log[at >> 1], at & 1]
        if cycle.touched[node] != tally[TRACES]:
            cycle.touched[node], place = tally[TRACES], cycle.place[side, node]
            if place < tally[LENGTH] and cycle.order[side, place] == node:
                cycle.cuts[cuts], cuts = place, cuts + 1
    return cuts


def _wrapped(place: int, length: int) -> int:
    return place + length if place < 0 else place - length if place >= length else place


def _write_out(cycle: Cycle, runs: int, side: int) -> None:
    """Number the candidate's nodes on the spare side."""
    old, new, length, at = uint64(1 - side), uint64(side), cycle.tally[LENGTH], 0
    for run in range(runs):
        node, way, left = cycle.runs[run, 0], cycle.runs[run, 1], cycle.runs[run, 2] - 1
        cycle.order[new, at], cycle.place[new, node] = node, at
        at, source = at + 1, cycle.place[old, node] + way
        while left:
            source = _wrapped(source, length)
            size = min(left, length - source if way > 0 else source + 1)
            for k in range(size):
                node = cycle.order[old, uint64(source + way * k)]
                cycle.order[new, uint64(at + k)], cycle.place[new, uint64(node)] = node, at + k
            at, source, left = at + size, source + way * size, left - size


def _beside(cycle: Cycle, side: int, node: int, way: int) -> int:
    return cycle.order[side, _wrapped(cycle.place[side, node] + way, cycle.tally[TAKEN])]


def _is_legal(graph: Graph, cycle: Cycle, side: int, way: int) -> bool:
    """Whether, in this direction, no move goes the wrong way or leaves a forced teleport."""
    for node in graph.teleports:
        if graph.is_forced and cycle.degree[node]:
            one, other = cycle.links[node, 0], cycle.links[node, 1]
            if graph.heading[one] != NONE and graph.heading[other] != NONE:
                return False
    for at in range(cycle.tally[TAKEN] if graph.has_one_way else 0):
        node = cycle.order[side, at]
        for k in range(2):
            edge = cycle.links[node, k]
            is_own = graph.only_from[edge] == node
            if is_own and other_end(graph, edge, node) != _beside(cycle, side, node, way):
                return False
    return True


def _price_order(graph: Graph, goal: Goal, cycle: Cycle, side: int, spelling: int) -> None:
    """Fill `extra`: the positions, the squares that no move lands on, and turns at a crossing."""
    extra, way, rows = cycle.extra, goal.spellings[spelling, 2], len(goal.rows)
    for row in range(rows):
        extra[side, row] = 0 if graph.is_closed else -goal.landing[cycle.order[side, 1], row]
    for at in range(len(graph.teleports)):
        node, twin = graph.teleports[at], graph.teleports[at ^ 1]
        if cycle.degree[node] and _beside(cycle, side, node, way) == twin:
            before, after = _beside(cycle, side, node, -way), _beside(cycle, side, twin, way)
            squares, turns = graph.squares, False
            for axis in range(2 if max(before, after) < graph.source else 0):
                arrival = squares[node, axis] - squares[before, axis]
                departure = squares[after, axis] - squares[twin, axis]
                turns |= (arrival - departure) % graph.periods[axis] != 0
            for row in range(rows):
                extra[side, row] += turns * goal.rows[row, TURNS] - goal.landing[twin, row]
    first = _first_place(goal, cycle, side, spelling)
    for at in range(len(goal.positions)):
        row, node, factor = goal.positions[at, 0], goal.positions[at, 1], goal.positions[at, 2]
        if cycle.degree[node]:
            before = _wrapped(way * (cycle.place[side, node] - first), cycle.tally[TAKEN])
            extra[side, row] += factor * (before + 1)


def _first_place(goal: Goal, cycle: Cycle, side: int, spelling: int) -> int:
    """Where the square numbered 1 is. A cycle that lacks its anchor may begin anywhere."""
    anchor, number = goal.spellings[spelling, 0], goal.spellings[spelling, 1]
    place = cycle.place[side, anchor] if cycle.degree[anchor] else 0
    return _wrapped(place - goal.spellings[spelling, 2] * (number - 1), cycle.tally[TAKEN])


def _keep_if_best(goal: Goal, cycle: Cycle, side: int, spelling: int) -> None:
    tally, found = cycle.tally, value(goal, cycle, OBJECTIVE, side)
    if found >= tally[BEST]:
        return
    for row in range(1, len(goal.rows)):
        if excess(goal, row, value(goal, cycle, row, side)):
            return
    first, way = _first_place(goal, cycle, side, spelling), goal.spellings[spelling, 2]
    tally[STEPS] += tally[TAKEN] // _COPIES_IN_A_STEP
    for at in range(tally[TAKEN]):
        cycle.best[at] = cycle.order[side, _wrapped(first + way * at, tally[TAKEN])]
    tally[BEST], tally[BEST_LENGTH] = found, tally[TAKEN]
