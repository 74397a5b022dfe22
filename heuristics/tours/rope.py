"""A long path held as shifted views of short ones, so that each square is written only once."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Packed = NDArray[Any]
"""Squares as single integers, `row * down + column * right`, so that one addition moves a path."""

_COMPACT = 1 << 14  # Up to this many squares, copying is cheaper than keeping track of strands.


@dataclass(frozen=True)
class Rope:
    """Strands laid end to end. Each is a non-empty array and an offset to add to its squares."""

    strands: list[tuple[Packed, int]]

    def __add__(self, other: Rope) -> Rope:
        return Rope(self.strands + other.strands)

    def moved(self, by: int) -> Rope:
        """The same path, shifted."""
        return Rope([(squares, offset + by) for squares, offset in self.strands])

    def reversed(self) -> Rope:
        """The same path, from its other end."""
        return Rope([(squares[::-1], offset) for squares, offset in self.strands[::-1]])

    def split(self, square: int) -> tuple[Rope, Rope]:
        """The path before a square that is on it, and the path from that square on."""
        for index, (squares, offset) in enumerate(self.strands):
            place = int((squares == square - offset).argmax())
            if int(squares[place]) + offset == square:
                before = self.strands[:index] + ([(squares[:place], offset)] if place else [])
                return Rope(before), Rope([(squares[place:], offset), *self.strands[index + 1 :]])
        raise LookupError(square)

    def broken(self, one: int, other: int) -> tuple[Rope, Rope, bool] | None:
        """The path on each side of its move between two squares, and whether `one` comes first.

        None if they are not consecutive.
        """
        before, after = self.split(one)
        if before.strands and before._at(-1) == other:
            return before, after, False
        (squares, offset), *later = after.strands
        rest = Rope([(squares[1:], offset), *later] if len(squares) > 1 else later)
        if rest.strands and rest._at(0) == other:
            return before + Rope([(squares[:1], offset)]), rest, True
        return None

    def compacted(self) -> Rope:
        """The same path, in one strand if it is short."""
        return Rope([(self.array(), 0)]) if self._length() <= _COMPACT else self

    def array(self) -> Packed:
        """The squares, in a new array."""
        joined, place = np.empty(self._length(), self.strands[0][0].dtype), 0
        for squares, offset in self.strands:
            np.add(squares, offset, out=joined[place : place + len(squares)])
            place += len(squares)
        return joined

    def _length(self) -> int:
        return sum(len(squares) for squares, _ in self.strands)

    def _at(self, end: int) -> int:
        squares, offset = self.strands[end]
        return int(squares[end]) + offset
