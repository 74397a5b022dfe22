"""Routes that visit no square twice, restated as cycles through one extra node.

Node 0, the depot, leads to every allowed start and is reached from every allowed end, so a route
is a cycle through it. The teleport rules are taken apart into a few cases, and within a case they
need no further thought: a crossing is one node, a bridge, entered at one `T` and left from the
other.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from knightboard.graphs.circuits.move_lists import Arcs, Index, Mask, Moves, Weights, only
from knightboard.kernels.jit import kernel

DEPOT = 0


@dataclass(frozen=True, eq=False)
class TeleportCase:
    """The routes that stay on `squares`, join `starts` to `ends` and make `crossings`."""

    squares: Mask
    starts: Mask
    ends: Mask
    crossings: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True, eq=False)
class Circuit:
    """One case as a directed graph.

    A route's value is the weight of its nodes, less that of the first.
    """

    out: Arcs
    weight: Weights
    square: Index  # of each node; a bridge has the square that it is entered on
    bridges: Index  # their nodes, one for each crossing of the case
    far_sides: Index  # the squares that they are left from
    two_way: bool  # any stretch of a route can be reversed without changing its value

    @property
    def size(self) -> int:
        return len(self.weight)

    @cached_property
    def into(self) -> Arcs:
        """The arcs, listed by the node that they lead to."""
        return transposed(self.out)

    @property
    def starts(self) -> Index:
        return self.out.to[: self.out.first[1]]

    @property
    def ends(self) -> Index:
        return self.into.to[: self.into.first[1]]

    def value(self, nodes: Index) -> int:
        return int(self.weight[nodes[1:]].sum())

    def route(self, nodes: Index, backwards: Mask | None = None) -> Index:
        """The squares of a list of nodes. `backwards` marks bridges entered on their far side."""
        places, which = np.nonzero(nodes[:, None] == self.bridges)
        after = places + (1 if backwards is None else ~backwards[places])
        return np.insert(self.square[nodes], after, self.far_sides[which])

    def tails(self) -> Index:
        """The node that each arc of `out.to` leaves."""
        return np.repeat(np.arange(self.size, dtype=np.int32), np.diff(self.out.first))

    def part(self, keep: Mask, starts: Index | None = None, ends: Index | None = None) -> Circuit:
        """The graph on the nodes `keep`, which must hold the bridges, perhaps with other ends."""
        keep = keep.copy()
        keep[DEPOT] = True
        nodes = np.flatnonzero(keep).astype(np.int32)
        number = np.where(keep, np.cumsum(keep) - 1, -1).astype(np.int32)
        bridges, number[DEPOT] = number[self.bridges], -1
        first_nodes = number[self.starts if starts is None else starts]
        is_end = only(self.size, self.ends if ends is None else ends)[nodes]
        out = _assemble(self.out, nodes, number, first_nodes[first_nodes >= 0], is_end)
        return replace(
            self, out=out, weight=self.weight[nodes], square=self.square[nodes], bridges=bridges
        )


def cases(moves: Moves, starts: Mask, ends: Mask) -> Iterator[TeleportCase]:
    """Split the routes from `starts` to `ends` by how they use the teleports, pair after pair.

    Every route belongs to a case, or can be made to by a free crossing at one of its ends.
    """
    found = [TeleportCase(moves.weight > 0, starts, ends)]
    for a, b in moves.pairs:
        found = [part for case in found for part in _by_pair(case, a, b, moves.forced)]
    return iter(found)


def _by_pair(case: TeleportCase, a: int, b: int, forced: bool) -> Iterator[TeleportCase]:
    squares, starts, ends, crossings = case.squares, case.starts, case.ends, case.crossings
    pair = only(len(squares), a) | only(len(squares), b)
    for near, far in ((a, b), (b, a)):
        here, there = only(len(squares), near), only(len(squares), far)
        part = TeleportCase(squares, starts & ~there, ends & ~here, (*crossings, (near, far)))
        if part.starts.any() and part.ends.any():
            yield part
    if not forced:
        yield case
        return
    # A route that does not cross a forced teleport can touch it only with its ends.
    if (starts & ~pair).any() and (ends & ~pair).any():
        yield TeleportCase(squares & ~pair, starts & ~pair, ends & ~pair, crossings)
    for near, far in ((a, b), (b, a)):
        here, there = only(len(squares), near), only(len(squares), far)
        if starts[near] and ends[far]:
            yield TeleportCase(squares, here, there, crossings)
        if starts[near] and not starts[far] and (ends & ~pair).any():
            yield TeleportCase(squares & ~there, here, ends & ~pair, crossings)
        if ends[near] and not ends[far] and (starts & ~pair).any():
            yield TeleportCase(squares & ~there, starts & ~pair, here, crossings)


def circuit(moves: Moves, case: TeleportCase) -> Circuit:
    """The graph of one case."""
    near, far = np.array(case.crossings, np.int32).reshape(-1, 2).T
    kept = case.squares.copy()
    kept[far] = False
    entered = np.concatenate([[-1], np.flatnonzero(kept)]).astype(np.int32)
    number = np.where(kept, np.cumsum(kept), -1).astype(np.int32)
    left = entered.copy()
    left[number[near]] = far
    out = _assemble(moves.arcs, left, number, number[case.starts & kept], case.ends[left])
    weight = moves.weight[entered]
    weight[DEPOT] = 0
    two_way = moves.two_way and np.array_equal(moves.weight[near], moves.weight[far])
    return Circuit(out, weight, entered, number[near], far, two_way)


def transposed(out: Arcs) -> Arcs:
    out = Arcs(out.first, out.to[: out.first[-1]])  # a buffer may be longer than its lists
    into = Arcs(np.zeros_like(out.first), np.empty_like(out.to))
    _transpose(out, into)
    return into


def _assemble(arcs: Arcs, rows: Index, number: Index, starts: Index, is_end: Mask) -> Arcs:
    """Arcs in which each node but the depot has its row of `arcs`, renumbered or left out."""
    out = Arcs(np.zeros(len(rows) + 1, np.int32), np.empty(len(arcs.to) + 2 * len(rows), np.int32))
    out.to[: len(starts)], out.first[1] = starts, len(starts)
    return Arcs(out.first, out.to[: _copy_rows(arcs, rows, number, is_end, out)])


@kernel
def _copy_rows(arcs: Arcs, rows: Index, number: Index, is_end: Mask, out: Arcs) -> int:
    count = out.first[1]
    for node in range(1, len(rows)):
        for arc in range(arcs.first[rows[node]], arcs.first[rows[node] + 1]):
            other = number[arcs.to[arc]]
            if other >= 0:
                out.to[count] = other
                count += 1
        if is_end[node]:
            out.to[count] = DEPOT
            count += 1
        out.first[node + 1] = count
    return int(count)


@kernel
def _transpose(out: Arcs, into: Arcs) -> None:
    """Counting sort of the arcs by their heads."""
    size = len(out.first) - 1
    for head in out.to:
        into.first[head] += 1
    for node in range(size):
        into.first[node + 1] += into.first[node]
    for tail in range(size - 1, -1, -1):
        for arc in range(out.first[tail], out.first[tail + 1]):
            head = out.to[arc]
            into.first[head] -= 1
            into.to[into.first[head]] = tail
