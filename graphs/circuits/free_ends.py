"""Split a case with free ends by where the route starts and ends.

The bounds are weak on such a case, since they let the route dip into every dead end. In truth it
can use two, one with each end.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from knightboard.graphs.circuits.circuit import DEPOT, Circuit
from knightboard.graphs.circuits.degree_bound import colours, degree_bound
from knightboard.graphs.circuits.move_lists import Index, Mask, Weights
from knightboard.graphs.circuits.pruning import in_block, regions
from knightboard.graphs.circuits.split_graph import split_graph

_MOST_PAIRS = 250_000


class Part(NamedTuple):
    """A share of a case's routes. Its graph is built only if it is needed."""

    bound: int
    build: Callable[[], Circuit]


def islands(graph: Circuit) -> list[Part]:
    """One part for each region that is cut off from the rest and holds the bridges, if any.

    Empty if the board is in one piece, or the bridges lie apart, which the bounds find out.
    """
    region = regions(graph, np.arange(graph.size) != DEPOT)
    if region.max() == 0:
        return []
    weights = _totals(region, graph.weight) - graph.weight[1:].min()
    numbers = set(region[graph.bridges].tolist())
    if len(numbers) > 1:
        return []
    return [
        Part(int(weights[at]), partial(_island, graph, region, at))
        for at in numbers or range(len(weights))
    ]


def _island(graph: Circuit, region: Index, number: int) -> Circuit:
    return graph.part(region == number)


def _totals(region: Index, weight: Weights) -> Weights:
    totals = np.zeros(region.max() + 1, np.int64)
    np.add.at(totals, region[region >= 0], weight[region >= 0])
    return totals


class _Place(NamedTuple):
    """Where one end may lie: on one colour of the core, or in one dead end."""

    nodes: Index
    dead_end: int  # its number, or -1
    colour: int  # of the core's square that is nearest this end on the route
    gain: int  # the most that the route earns outside the core at this end


def by_ends(graph: Circuit, check_clock: Callable[[], None]) -> list[Part] | None:
    """One part for each pair of places for the ends, or None if the case does not split so.

    The core is a block of the board, usually the largest. All else hangs on it in dead ends, each
    by one square, its gate.
    """
    core = _core(graph)
    check_clock()
    if core is None:
        return None
    region = regions(graph, ~core)
    tails, heads = graph.tails(), graph.out.to
    gate = np.zeros(region.max() + 1, np.int32)
    for outer, inner in ((tails, heads), (heads, tails)):
        joins = core[inner] & ~core[outer] & (inner != DEPOT)
        gate[region[outer[joins]]] = inner[joins]
    if not gate.all() or (len(gate) + 2) ** 2 > _MOST_PAIRS:
        return None
    check_clock()
    totals = _totals(region, graph.weight)
    split = split_graph(graph, directed=False)
    colour = colours(split)
    if colour is None:
        colour = np.zeros(2 * graph.size, np.int32)
    entering, leaving = colour[::2], np.where(split.unsplit, colour[::2], colour[1::2])
    # A route that starts in a dead end earns its gate, but not its own first square.
    toll = graph.weight[graph.starts].min()
    starts = _places(graph.starts, region, gate, entering, totals + graph.weight[gate] - toll)
    ends = _places(graph.ends, region, gate, leaving, totals)
    if len(starts) == len(ends) == 1:
        return None
    within = {}
    for first in {place.colour for place in starts}:
        for last in {place.colour for place in ends}:
            check_clock()
            inner_ends = _in_core(starts, first, gate), _in_core(ends, last, gate)
            within[first, last] = degree_bound(graph.part(core, *inner_ends), check_clock)
    parts, everything = [], np.ones(graph.size, np.bool_)
    for start in starts:
        for end in ends:
            build = partial(graph.part, everything, start.nodes, end.nodes)
            if start.dead_end == end.dead_end >= 0:
                parts.append(Part(start.gain, build))
            elif (bound := within[start.colour, end.colour]) is not None:
                parts.append(Part(start.gain + bound + end.gain, build))
    return parts


def _core(graph: Circuit) -> Mask | None:
    """The depot and the block around the busiest node, if that has the bridges."""
    busiest = 1 + int(np.diff(graph.out.first)[1:].argmax())
    beside = graph.out.to[graph.out.first[busiest] : graph.out.first[busiest + 1]]
    beside = beside[beside != DEPOT]
    if not len(beside):
        return None
    ends = beside[[np.diff(graph.out.first)[beside].argmax()]], np.array([busiest], np.int32)
    core = in_block(split_graph(graph.part(np.ones(graph.size, np.bool_), *ends), directed=False))
    return core if core[DEPOT] and core[graph.bridges].all() else None


def _places(nodes: Index, region: Index, gate: Index, colour: Index, gain: Weights) -> list[_Place]:
    inner, outer = nodes[region[nodes] < 0], nodes[region[nodes] >= 0]
    places = [
        _Place(inner[colour[inner] == side], -1, int(side), 0) for side in np.unique(colour[inner])
    ]
    return places + [
        _Place(outer[region[outer] == at], int(at), int(colour[gate[at]]), int(gain[at]))
        for at in np.unique(region[outer])
    ]


def _in_core(places: list[_Place], colour: int, gate: Index) -> Index:
    """The core's nodes of one colour on which this end of its share of the route may lie."""
    nodes = [
        place.nodes if place.dead_end < 0 else gate[[place.dead_end]]
        for place in places
        if place.colour == colour
    ]
    return np.unique(np.concatenate(nodes))
