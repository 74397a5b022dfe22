"""Every step that a route can take, as a graph whose paths are exactly the routes.

A square's node is its number, and on a teleport it means that a move has just landed there. The
nodes after the squares are a teleport reached by crossing, and a teleport as the start. So what a
step adds to a term, turns aside, depends only on the node that it enters.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.grid import NO_SQUARE, MoveGrid
from knightboard.graphs.shortest.slices import Ints

Bytes = NDArray[np.uint8]

NO_MOVE = -1  # the direction of a crossing, and the last move of a route that has made none
SOURCE, TARGET, DIRECTION = range(3)  # the columns of a link
LINKED, MAY_CROSS, SPECIAL = 1, 2, 4  # a node's flags; the last is for a search's own use


class Arcs(NamedTuple):
    """Bit k of `masks[node, byte]` is a move to `node + offsets[8 * byte + k]`."""

    masks: Bytes
    offsets: Ints
    links: Ints  # the arcs that enter or leave a node after the squares
    flags: Bytes


class Steps:
    def __init__(self, grid: MoveGrid, forced: bool, start: int, end: int) -> None:
        self.grid, self.squares = grid, len(grid.cost)
        pair = [x for x in grid.teleports if x != NO_SQUARE]
        self.crossed = {square: self.squares + at for at, square in enumerate(pair)}
        self.extras = np.array([*pair, *[start] * (start in pair)], np.int64)  # their squares
        self.nodes = self.squares + len(self.extras)
        self.start = self.nodes - 1 if start in pair else start
        self.end, self.ends = end, self.nodes_on(end) + [self.start] * (start == end)
        self.links = np.array(self._links(), np.int64).reshape(-1, 3)
        width = -(-len(grid.offsets) // 8)
        masks = np.zeros((self.nodes, width), np.uint8)
        little = grid.masks.astype(grid.masks.dtype.newbyteorder("<"), copy=False)
        masks[: self.squares] = little.view(np.uint8).reshape(self.squares, -1)[:, :width]
        if forced and pair:
            masks[pair] = 0
        offsets = np.zeros(8 * width, np.int64)
        offsets[: len(grid.offsets)] = grid.offsets
        self.forward = self._arcs(masks, offsets, self.links)
        self.backward = self._arcs(_reversed(masks, offsets), -offsets, self.links[:, [1, 0, 2]])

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

    def _links(self) -> list[tuple[int, int, int]]:
        grid, offsets = self.grid, self.grid.offsets.tolist()
        links = []
        for node, square in enumerate(self.extras.tolist(), self.squares):
            moves = [k for k in range(len(offsets)) if int(grid.masks[square]) >> k & 1]
            if node == self.start:
                links.append((node, self.crossed[grid.twin(square)], NO_MOVE))
            else:  # only after a crossing is a step to the twin a move
                links.append((grid.twin(square), node, NO_MOVE))
                moves += [k for source, k in grid.left_out if source == square]
            links += [(node, square + offsets[k], k) for k in moves]
        return links

    def _arcs(self, masks: Bytes, offsets: Ints, links: Ints) -> Arcs:
        flags = np.zeros(self.nodes, np.uint8)
        if len(links):
            flags[links[:, SOURCE]] = LINKED
            flags[self.links[self.links[:, DIRECTION] == NO_MOVE, SOURCE]] |= MAY_CROSS
        return Arcs(masks, offsets, np.ascontiguousarray(links), flags)


def _reversed(masks: Bytes, offsets: Ints) -> Bytes:
    """Each move's bit, at the node that it enters."""
    entered, nodes = np.zeros_like(masks), len(masks)
    for k, offset in enumerate(offsets.tolist()):
        if 0 < abs(offset) < nodes:
            sources = masks[max(-offset, 0) : nodes - max(offset, 0), k // 8]
            entered[max(offset, 0) : nodes + min(offset, 0), k // 8] |= sources & (1 << k % 8)
    return entered
