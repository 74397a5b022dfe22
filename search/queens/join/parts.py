"""Cut a count into independent parts, and work one out."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from knightboard.search.queens.join.frames import Frame, claims, shared_bits
from knightboard.search.queens.join.halves import FULL
from knightboard.search.queens.join.space import allocate
from knightboard.search.queens.join.splits import (
    CURSOR_SIZE,
    EAST,
    HALVES,
    THIRDS,
    WEIGHT,
    advance,
    count_turned,
)
from knightboard.support.clock import off_clock

SCHEME = 1
"""Raise this whenever a part's meaning or weight changes: checkpoints and workers rely on both."""

_LARGEST_UNCUT = 21

# Burnside's lemma sums the solutions that each symmetry fixes, and two of them are quarter turns.
_TURNS = {Frame.HALF_TURN: 1, Frame.QUARTER_TURN: 2}


class Part(NamedTuple):
    """One frame's splits with the western columns `west` and eastern ones in a range."""

    frame: int
    west: int
    start: int
    stop: int


class Outcome(NamedTuple):
    """What was found in a part. If it is unfinished, the weight is a lower bound."""

    weight: int
    halves: int
    finished: bool


def plan(n: int, unique: bool) -> list[Part]:
    """List the parts of a count for n >= 2. Neighbours need the same lists of placements."""
    sets = 1 << n // 2
    # Parts of larger boards are cut finer, so that a kill loses about a minute at most.
    step = sets >> 2 * max(0, n - _LARGEST_UNCUT)
    wests = sorted(range(sets), key=int.bit_count)
    parts = [
        Part(int(frame), west, start, start + step)
        for frame in ((Frame.ARMS, Frame.QUADRANTS) if n % 2 else (Frame.QUADRANTS,))
        for west in wests
        if frame == Frame.ARMS or 2 * west >= sets
        for start in range(0, sets, step)
    ]
    if unique:
        parts += [Part(int(frame), west, 0, sets) for frame in _TURNS for west in wests]
    return parts


def compile_kernels(parts: Iterable[Part]) -> None:
    """Compile what these parts need, off the calling thread's clock."""
    with off_clock():
        for frame in {part.frame for part in parts}:
            _rehearse(frame)


@cache
def _rehearse(frame: int) -> None:
    Worker(2).work(Part(frame, 1, 0, 2), lambda: True)


class Worker:
    """Works out parts of one board, one after another, in memory that it keeps between them."""

    def __init__(self, n: int, leaps: bool = False, room: int | None = None) -> None:
        self._n, self._leaps = n, leaps
        self._room = room or 1 << max(10, n - 2)
        self._space = allocate(n, leaps, self._room)
        self._frame = -1

    def work(self, part: Part, go_on: Callable[[], bool]) -> Outcome:
        """Work until the part is finished or `go_on`, asked before each slice, says no."""
        if part.frame != self._frame:
            self._frame = part.frame
            self._space.shelved.fill(0)
        frame = Frame(part.frame)
        table, bits = claims(self._n, frame, self._leaps), shared_bits(self._n)
        cursor = np.zeros(CURSOR_SIZE, np.int64)
        cursor[EAST] = part.start
        while cursor[EAST] < part.stop and go_on():
            if frame in _TURNS:
                found = count_turned(table, frame == Frame.QUARTER_TURN, part.west, self._space)
                if found != FULL:
                    return Outcome(found * THIRDS * _TURNS[frame], found, True)
            elif advance(
                table, bits, frame == Frame.QUADRANTS, part.west, part.stop, cursor, self._space
            ):
                continue
            self._room *= 2
            self._space = allocate(self._n, self._leaps, self._room)
        return Outcome(int(cursor[WEIGHT]), int(cursor[HALVES]), bool(cursor[EAST] >= part.stop))
