"""The memory in which one worker's kernels keep everything."""

from typing import NamedTuple

import numpy as np

from knightboard.search.queens.join.frames import shared_bits
from knightboard.search.queens.join.matching import BATCH, Words, table_shape

_SHELF_WORDS = 4 << 20
_HALVES_PER_PLACEMENT = 4


class Space(NamedTuple):
    """Arrays for one frame of one board. Their size follows from `room` and never changes."""

    odd: bool
    leaps: bool
    shelf: Words
    """Lists of a quadrant's placements, kept while there is space. Word 0 is the space in use."""
    fringes: Words
    """Beside a shelf of amazes: each eastern fringe, and what each western one attacks."""
    shelved: Words
    """Where the list for a quadrant and a set of columns starts on the shelf, or 0."""
    growth: Words
    """Two generations of partial placements, each as shared word, private word and fringe."""
    halves: Words
    """The placements of the northern and of the southern half-board."""
    planes: Words
    table: Words


def allocate(n: int, leaps: bool, room: int) -> Space:
    """Make a space in which a list of a quadrant's placements may have `room` entries."""
    sets = 1 << n // 2
    rows, words = table_shape(shared_bits(n))
    shelf = np.empty(_SHELF_WORDS // (1 + leaps) + 2 * (room + sets + 1) + 1, np.int64)
    shelf[0] = 1
    return Space(
        odd=n % 2 == 1,
        leaps=leaps,
        shelf=shelf,
        fringes=np.empty(len(shelf) * leaps, np.int64),
        shelved=np.zeros((4, sets), np.int64),
        growth=np.empty((2, 3, room), np.int64),
        halves=np.empty((2, _HALVES_PER_PLACEMENT * room), np.int64),
        planes=_aligned(2 * BATCH).reshape(2, BATCH),
        table=_aligned(rows * words),
    )


def _aligned(size: int) -> Words:
    """An array that starts on a cache line, so that no vector load straddles two."""
    words = np.empty(size + 8, np.int64)
    skip = -words.ctypes.data % 64 // 8
    return words[skip : skip + size]
