"""Paths that cover a rectangle, built by cutting it in two until the parts can be searched.

One question is asked at every size: a path over a whole block, from a given square to a given or a
free one. A cut leaves two cases.

- The ends fall on different sides. Choose a move over the cut, and ask for a path on each side.
- Both fall on one side, the host. A corner has two moves, so the host's path is known to use the
  one that runs beside the cut. Ask the other side, the guest, for a path whose ends are a move
  from that move's squares, and splice it in.

Guests all ask the same question, so few distinct blocks arise at each size, and each is built once.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from knightboard.heuristics.tours.rope import Packed, Rope
from knightboard.problems.squares import Square

Leaps = tuple[Square, ...]

KNIGHT: Leaps = tuple((a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a) != abs(b))
LADDER: Leaps = tuple((a, b) for a in (-1, 1) for b in (-2, -1, 1, 2))
"""The knight's moves within one half of a board of four rows, drawn on two rows."""

_SHORTEST_CUT = 12  # A shorter side does not make two parts that are sure to have tours.
_LARGEST_SEARCH = (_SHORTEST_CUT - 1) ** 2


class Block(NamedTuple):
    """A request for a path over every square of a rectangle."""

    rows: int
    columns: int
    start: Square
    end: Square | None
    leaps: Leaps = KNIGHT

    def transposed(self) -> Block:
        """The same request with rows and columns exchanged."""
        end = self.end and (self.end[1], self.end[0])
        return Block(self.columns, self.rows, (self.start[1], self.start[0]), end, self.leaps)

    def holds(self, square: Square) -> bool:
        """Whether the square is inside."""
        return 0 <= square[0] < self.rows and 0 <= square[1] < self.columns

    def is_plausible(self) -> bool:
        """Whether the ends are inside and have the colours that alternating moves need."""
        ends = [self.start] if self.end is None else [self.start, self.end]
        if self.start == self.end or not all(map(self.holds, ends)):
            return False
        colours = [row if self.leaps is LADDER else (row + column) % 2 for row, column in ends]
        return not any(colours) if self.rows * self.columns % 2 else len(set(colours)) == len(ends)


class Builder:
    """Builds paths over blocks, remembering each. `search` solves a small block, or gives up."""

    def __init__(self, search: Callable[[Block], list[Square] | None], dtype: str) -> None:
        self._search = search
        self._dtype = dtype
        self._searched: dict[Block, Packed | None] = {}
        self._built: dict[tuple[Block, int, int], Rope | None] = {}

    def path(self, block: Block, down: int, right: int) -> Rope | None:
        """A path for the block, or None if none was found. Negative steps mirror it."""
        if _cut_order(block.rows) < _cut_order(block.columns):
            return self.path(block.transposed(), right, down)
        key = (block, down, right)
        if key not in self._built:
            self._built[key] = self._build(block, down, right) if block.is_plausible() else None
        return self._built[key]

    def _build(self, block: Block, down: int, right: int) -> Rope | None:
        for cut in _cuts(block):
            apart = block.end is not None and (block.start[1] < cut) != (block.end[1] < cut)
            path = (self._chain if apart else self._splice)(block, cut, down, right)
            if path is not None:
                return path.compacted()
        if block.rows * block.columns > _LARGEST_SEARCH:
            return None
        if block not in self._searched:
            found = self._search(block)
            self._searched[block] = None if found is None else np.array(found, self._dtype).T
        squares = self._searched[block]
        return None if squares is None else Rope([(squares[0] * down + squares[1] * right, 0)])

    def _chain(self, block: Block, cut: int, down: int, right: int) -> Rope | None:
        """Cover the side that holds the start, step over the cut, and cover the other side."""
        assert block.end is not None
        if block.start[1] >= cut:
            path = self._chain(block._replace(start=block.end, end=block.start), cut, down, right)
            return path and path.reversed()
        end = (block.end[0], block.end[1] - cut)
        for leaving, landing in _moves_over(block, cut):
            near = block._replace(columns=cut, end=leaving)
            far = block._replace(columns=block.columns - cut, start=landing, end=end)
            if not (near.is_plausible() and far.is_plausible()):
                continue
            head = self.path(near, down, right)
            if head and (tail := self.path(far, down, right)):
                return head + tail.moved(cut * right)
        return None

    def _splice(self, block: Block, cut: int, down: int, right: int) -> Rope | None:
        """Cover the side that holds the ends, with a detour over the other from a corner."""
        if block.start[1] < cut:
            shift, outward, door, width = 0, right, cut, block.columns - cut
        else:
            shift, outward, door, width = cut, -right, cut - 1, cut
        if block.rows * width % 2:
            return None
        start = (block.start[0], block.start[1] - shift)
        end = block.end and (block.end[0], block.end[1] - shift)
        host = self.path(
            Block(block.rows, block.columns - width, start, end, block.leaps), down, right
        )
        if host is None:
            return None
        for row, inward in ((0, down), (block.rows - 1, -down)):
            origin = row * down + door * right  # the guest's corner that faces the host's
            corner = origin - outward
            beside = corner - outward + (1 if block.leaps is LADDER else 2) * inward
            parts = host.moved(shift * right).broken(corner, beside)
            if parts is None:
                continue  # the corner ends the path, and by its other move
            before, after, forward = parts
            for first, last in _detours(block.leaps):
                request = Block(block.rows, width, first, last, block.leaps)
                if guest := self.path(request, inward, outward):
                    return before + (guest if forward else guest.reversed()).moved(origin) + after
        return None


def _cut_order(side: int) -> tuple[bool, int]:
    """Of the sides that can be cut the shorter goes first, so that only one varies at a time."""
    return (False, side) if side >= _SHORTEST_CUT else (True, -side)


def _cuts(block: Block) -> list[int]:
    """Columns to cut before, best first: near the middle, and even, to keep sizes few."""
    if block.columns < _SHORTEST_CUT:
        return []
    least, middle = 4 if block.rows < 5 else 6, block.columns // 2
    if block.columns >= 16:
        middle = (block.columns + 8) // 16 * 8
    shifts = (0, 2, -2, 1, -1, 4, -4, 3, -3, 6, -6)
    return [middle + by for by in shifts if least <= middle + by <= block.columns - least]


def _moves_over(block: Block, cut: int) -> Iterator[tuple[Square, Square]]:
    """Moves from the left of the cut to its right, the landing counted from the cut."""
    for row in range(min(block.rows, 4)):
        for column in (-1, -2):
            for rows, columns in block.leaps:
                if column + columns >= 0:
                    yield (row, cut + column), (row + rows, column + columns)


def _detours(leaps: Leaps) -> list[tuple[Square, Square]]:
    """A guest's ends: one a move from the host's corner (0,-1), one from the square beside it.

    That square is (2,-2), or (1,-2) on a ladder.
    """
    if leaps is LADDER:
        return [((1, 0), (0, 0)), ((1, 1), (0, 0))]
    return [(first, last) for last in ((3, 0), (1, 0)) for first in ((1, 1), (2, 0))]
