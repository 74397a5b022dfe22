"""Every step that a route can take, as a graph whose paths are exactly the routes.

A square's node is its number, and on a teleport it means that a move has just landed there. The
nodes after the squares are a teleport reached by crossing, and a teleport as the start. So what a
step adds to a term, turns aside, depends only on the node that it enters.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.grid import MoveGrid
from knightboard.graphs.shortest.slices import Ints
from knightboard.graphs.vectors import vectors_of
from knightboard.kernels.integers import int64
from knightboard.problems.budget import Budget

Bytes = NDArray[np.uint8]

NO_MOVE = -1  # the heading of a crossing, and the last move of a route that has made none
SOURCE, TARGET, HEADING = range(3)  # the columns of a link
LINKED, MAY_CROSS, SPECIAL = 1, 2, 4  # a node's flags; the last is for a search's own use


class Arcs(NamedTuple):
    """Bit k of `masks[node, byte]` is a move to `node + offsets[8 * byte + k]`."""

    masks: Bytes
    offsets: Ints
    headings: Ints  # of each offset; a move that has another than the last one is a turn
    links: Ints  # the arcs that enter or leave a node after the squares, sorted by source
    flags: Bytes


def arcs_of(masks: Bytes, offsets: Ints, headings: Ints, links: Ints) -> Arcs:
    flags = np.zeros(len(masks), np.uint8)
    flags[links[:, SOURCE]] = LINKED
    links = np.ascontiguousarray(links[np.argsort(links[:, SOURCE], kind="stable")])
    return Arcs(masks, offsets, headings, links, flags)


def first_link(arcs: Arcs, node: int) -> int:
    """For kernels. A node's links run from this one up to the first of the next node."""
    low, high = int64(0), len(arcs.links)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if arcs.links[middle, SOURCE] < node else (low, middle)
    return low


class Steps:
    def __init__(self, grid: MoveGrid, forced: bool, start: int, end: int, budget: Budget) -> None:
        self.grid, self.squares = grid, len(grid.cost)
        teleports = sorted(grid.twins)
        self.crossed = {square: self.squares + at for at, square in enumerate(teleports)}
        # The squares of the nodes after the squares.
        self.extras = np.array([*teleports, *[start] * (start in teleports)], np.int64)
        self.nodes = self.squares + len(self.extras)
        self.start = self.nodes - 1 if start in teleports else start
        self.end, self.ends = end, self.nodes_on(end) + [self.start] * (start == end)
        planes, offsets, headings = vectors_of(grid, budget)
        self.offsets, self.headings = np.zeros((2, 8 * len(planes)), np.int64)
        self.offsets[: len(offsets)], self.headings[: len(offsets)] = offsets, headings
        self.links = self._links(planes, budget)
        planes = np.pad(planes, ((0, 0), (0, len(self.extras))))
        for square, twin in grid.twins.items():  # from a landing, a step to the twin is a crossing
            is_kept = (self.offsets != twin - square) & (not forced)
            planes[:, square] &= np.packbits(is_kept, bitorder="little")
        entered = _reversed(planes, self.offsets, budget)
        self.forward = self._arcs(planes, self.offsets, self.links)
        self.backward = self._arcs(entered, -self.offsets, self.links[:, [1, 0, 2]])

    def nodes_on(self, square: int) -> list[int]:
        """The nodes that a step onto this square can enter."""
        return [square, self.crossed[square]] if square in self.crossed else [square]

    def squares_of(self, nodes: Any) -> Ints:
        squares = np.array(nodes, np.int64)
        if len(self.extras):
            is_extra = squares >= self.squares
            squares[is_extra] = self.extras[squares[is_extra] - self.squares]
        return squares

    def route(self, nodes: Any) -> NDArray[np.int32]:
        return self.grid.squares(self.squares_of(nodes))

    def path(self, route: Any) -> Ints:
        """The nodes of a legal route."""
        nodes = [self.start]
        for square in map(self.grid.index, route[1:]):
            may_cross = self.forward.flags[nodes[-1]] & MAY_CROSS
            is_crossing = may_cross and square == self.grid.twin(self.squares_of(nodes[-1:])[0])
            nodes.append(self.crossed[square] if is_crossing else square)
        return np.array(nodes, np.int64)

    def _links(self, planes: Bytes, budget: Budget) -> Ints:
        links = [np.empty((0, 3), np.int64)]
        for node, square in enumerate(self.extras.tolist(), self.squares):
            budget.check()
            twin = self.grid.twin(square)
            moves = np.flatnonzero(np.unpackbits(planes[:, square], bitorder="little"))
            if node == self.start:  # only after a crossing is a step to the twin a move
                moves = moves[self.offsets[moves] != twin - square]
            crossing = (node, self.crossed[twin]) if node == self.start else (twin, node)
            columns = np.full(len(moves), node), square + self.offsets[moves], self.headings[moves]
            links += [np.array([[*crossing, NO_MOVE]]), np.stack(columns, axis=1)]
        return np.concatenate(links)

    def _arcs(self, planes: Bytes, offsets: Ints, links: Ints) -> Arcs:
        arcs = arcs_of(np.ascontiguousarray(planes.T), offsets, self.headings, links)
        arcs.flags[self.links[self.links[:, HEADING] == NO_MOVE, SOURCE]] |= MAY_CROSS
        return arcs


def _reversed(planes: Bytes, offsets: Ints, budget: Budget) -> Bytes:
    """Each move's bit, at the node that it enters."""
    entered, nodes = np.zeros_like(planes), planes.shape[1]
    for k, offset in enumerate(offsets.tolist()):
        budget.check()
        if 0 < abs(offset) < nodes:
            sources = planes[k // 8, max(-offset, 0) : nodes - max(offset, 0)]
            entered[k // 8, max(offset, 0) : nodes + min(offset, 0)] |= sources & (1 << k % 8)
    return entered
