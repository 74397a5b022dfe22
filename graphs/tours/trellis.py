"""Where a clued tour can stand at each step: a layered graph, thinned by constraint propagation.

A *stop* is a way to stand on a node. A forced teleport has two: landed on, from where the only step
is the crossing, and crossed to, from where every step is a move. Any other node has one. A *state*
is a stop at a step, and an *arc* joins two states of consecutive steps. Every tour that fits the
pins is a path through the layers, and every such path that repeats no node is a tour.
"""

from typing import Any, NamedTuple

import numpy as np

from knightboard.graphs.tours.graph import TourGraph
from knightboard.kernels.jit import kernel
from knightboard.problems.budget import Budget

_MOST_CHECKS = 250_000_000  # nodes times edges: one pass of propagation, at its worst
_MOST_NODES = 6_400  # the table of states takes their square in bytes
_MOST_ARCS = 8_000_000  # each takes about 40 bytes in all


class Stops(NamedTuple):
    """A directed graph. The steps from stop s lead to `heads[first[s]:first[s + 1]]`."""

    node: Any
    first: Any
    heads: Any
    opposite: Any  # beside `heads`: the edge that goes straight back, or the number of edges


class Trellis(NamedTuple):
    """States and arcs, in the order of their steps. Arc 0 stands for none."""

    states: Any  # step t has the states from states[t] up to states[t + 1]
    node: Any  # by state
    arcs: Any  # the arcs from arcs[t] up to arcs[t + 1] lead into step t
    ends: Any  # by arc: in row 0 its earlier state, in row 1 its later one
    returns: Any  # by arc: the arc that it undoes in row 0, the arc that undoes it in row 1


def is_too_large(graph: TourGraph) -> bool:
    return graph.size > _MOST_NODES or graph.size * len(graph.near) > _MOST_CHECKS


class Domains:
    """The states that are not ruled out. A closed tour is turned to begin at its first pin."""

    def __init__(self, graph: TourGraph) -> None:
        self._graph, self._stops, size = graph, _stops(graph), graph.size
        self.turn = graph.pins[0][0] if graph.closed else 0
        stops = self._stops
        self.live = np.ones((size, len(stops.node)), np.uint8)  # by step and stop
        for step, node in graph.pins:
            self.live[step - self.turn] &= stops.node == node
        if graph.closed:
            tails = np.repeat(np.arange(len(stops.node)), np.diff(stops.first))
            closers = tails[stops.node[stops.heads] == graph.pins[0][1]]
            self.live[-1] &= np.isin(np.arange(len(stops.node)), closers)

    def propagate(self, budget: Budget) -> str | None:
        """Rule out states until nothing more follows. Says why, if that leaves no tour."""
        size, before = self._graph.size, -1
        marks, places = np.zeros(len(self._stops.node), np.uint8), np.zeros((2, size), np.int64)
        while (left := int(np.count_nonzero(self.live))) != before:
            budget.check()
            before = left
            step, node = _propagate(self._stops, self.live, marks, places[0], places[1])
            if step >= 0:
                return f"the clues leave no square for number {(step + self.turn) % size + 1}"
            if node >= 0:
                return f"the clues leave no number for {self._graph.square(node)}"
        return None

    def trellis(self, budget: Budget) -> Trellis | None:
        """The live states with their arcs, unless they are too many."""
        stops, size = self._stops, self._graph.size
        most = 1 + int(self.live.sum(axis=0, dtype=np.int64) @ np.diff(stops.first))
        if most > _MOST_ARCS:
            return None
        steps, stop = np.divmod(np.flatnonzero(self.live), len(stops.node))
        ends, returns = np.zeros((2, 2, most), np.uint32)
        states, arcs = np.searchsorted(steps, np.arange(size + 1)), np.ones(size + 1, np.int64)
        trellis = Trellis(states, stops.node[stop].astype(np.uint32), arcs, ends, returns)
        budget.check()
        state_of = np.zeros(len(stops.node), np.int64)
        _join(stops, stop, trellis, state_of, np.zeros((2, len(stops.heads) + 1), np.int64))
        return trellis


def _stops(graph: TourGraph) -> Stops:
    """A node's own number is its stop on landing. The stops after a crossing come last."""
    teleports, legal = np.flatnonzero(graph.twin >= 0), graph.allowed > 0
    crossed_to, count = np.arange(graph.size), graph.size + len(teleports)
    crossed_to[teleports] = np.arange(graph.size, count)
    tails, heads = graph.tails[legal], graph.near[legal]
    is_crossing = graph.twin[tails] == heads
    tails = np.where(is_crossing, tails, crossed_to[tails])
    heads = np.where(is_crossing, crossed_to[heads], heads)
    keys = np.unique(tails * count + heads)
    tails, heads = np.divmod(keys, count)
    backs = heads * count + tails
    return Stops(
        node=np.concatenate([np.arange(graph.size), teleports]),
        first=np.searchsorted(tails, np.arange(count + 1)),
        heads=np.ascontiguousarray(heads),
        opposite=np.where(np.isin(backs, keys), np.searchsorted(keys, backs), len(keys)),
    )


_NONE, _SEVERAL = -1, -2


@kernel
def _propagate(stops: Stops, live: Any, marks: Any, node_at: Any, step_of: Any) -> tuple[int, int]:
    """Apply each rule once. Returns a step or a node that is left without a state, or -1 for each.

    A state needs a live one before it and after it, which enforces distance and parity between
    clues. A step with only one node keeps it from other steps, and the other way round.
    """
    size, count = len(node_at), len(stops.node)
    for step in range(1, size):
        for stop in range(count):
            marks[stop] = 0
        for stop in range(count):
            if live[step - 1, stop]:
                for edge in range(stops.first[stop], stops.first[stop + 1]):
                    marks[stops.heads[edge]] = 1
        for stop in range(count):
            live[step, stop] &= marks[stop]
    for step in range(size):
        node_at[step] = step_of[step] = _NONE
    for step in range(size):
        if not _keep_those_that_lead_on(stops, live, size - 1 - step, node_at, step_of):
            return _first_empty(live, size, count), -1
    for node in range(size):
        if step_of[node] == _NONE:
            return -1, node
    for step in range(size):
        if node_at[step] >= 0:
            step_of[node_at[step]] = step
    for node in range(size):
        if step_of[node] >= 0:
            node_at[step_of[node]] = node
    for step in range(size):
        for stop in range(count):
            node = stops.node[stop]
            if 0 <= node_at[step] != node or 0 <= step_of[node] != step:
                live[step, stop] = 0
    return -1, -1


def _keep_those_that_lead_on(
    stops: Stops, live: Any, step: int, node_at: Any, step_of: Any
) -> bool:
    """Thin one step and note what remains of it. Returns whether anything does."""
    for stop in range(len(stops.node)):
        if not live[step, stop]:
            continue
        leads_on = step == len(node_at) - 1
        edge = stops.first[stop]
        while not leads_on and edge < stops.first[stop + 1]:
            leads_on = live[step + 1, stops.heads[edge]] > 0
            edge += 1
        if leads_on:
            node = stops.node[stop]
            node_at[step] = node if node_at[step] in (_NONE, node) else _SEVERAL
            step_of[node] = step if step_of[node] in (_NONE, step) else _SEVERAL
        else:
            live[step, stop] = 0
    return bool(node_at[step] != _NONE)


def _first_empty(live: Any, size: int, count: int) -> int:
    """The first step without a state. There must be one."""
    for step in range(size):
        states = 0
        for stop in range(count):
            states += live[step, stop]
        if not states:
            break
    return step


@kernel
def _join(stops: Stops, stop: Any, trellis: Trellis, state_of: Any, arc_of: Any) -> None:
    """Fill in the arcs. What the tables by stop and by edge keep from earlier steps is too low."""
    states, arcs, arc = trellis.states, trellis.arcs, 1
    for step in range(1, len(states) - 1):
        for state in range(states[step], states[step + 1]):
            state_of[stop[state]] = state
        for state in range(states[step - 1], states[step]):
            for edge in range(stops.first[stop[state]], stops.first[stop[state] + 1]):
                later = state_of[stops.heads[edge]]
                if later < states[step]:
                    continue
                trellis.ends[0, arc], trellis.ends[1, arc] = state, later
                arc_of[step & 1, edge] = arc
                undone = arc_of[1 - (step & 1), stops.opposite[edge]]
                if undone >= arcs[step - 1]:
                    trellis.returns[0, arc], trellis.returns[1, undone] = undone, arc
                arc += 1
        arcs[step + 1] = arc
