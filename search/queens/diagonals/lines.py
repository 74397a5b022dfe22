"""A board as its lines: the rows, the columns, and the diagonals that have an open square."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

_LEAPS = [(down, across) for down in (-2, -1, 1, 2) for across in (3 - abs(down), abs(down) - 3)]


class Lines:
    """The lines of a flat board of up to 64 rows, given as a mask of columns for each row.

    A set of open squares is a word for each line. A square's bit is its column in its row's word,
    and its row in the words of its other three lines.
    """

    def __init__(self, allowed: Sequence[int], leaps: bool) -> None:
        self.n = n = len(allowed)
        self._leaps = leaps
        bits = np.array(allowed, np.uint64)[:, None] >> np.arange(n, dtype=np.uint64)
        rows, columns = np.nonzero(bits & np.uint64(1))
        rising, on_rising = np.unique(rows + columns - (n - 1), return_inverse=True)
        falling, on_falling = np.unique(columns - rows, return_inverse=True)
        self.offsets = rising, falling
        """For both families of diagonals, how far each lies from the centre, with a sign."""
        self.starts = 2 * n, 2 * n + len(rising)
        self.size = self.starts[1] + len(falling)
        self.through = np.column_stack(
            [rows, n + columns, self.starts[0] + on_rising, self.starts[1] + on_falling]
        )
        """The four lines of each open square."""
        self._places = np.column_stack([columns, rows, rows, rows])
        self._bits = np.uint64(1) << self._places.astype(np.uint64)

    @cached_property
    def squares(self) -> np.ndarray:
        """The open square that each bit of each line's word stands for."""
        squares = np.zeros((self.size, self.n), np.int64)
        squares[self.through, self._places] = np.arange(len(self.through))[:, None]
        return squares

    @cached_property
    def along(self) -> np.ndarray:
        """For each line, the set of its squares."""
        along = np.zeros((self.size, self.size), np.uint64)
        pairs = self.through[:, :, None], self.through[:, None, :]
        np.bitwise_or.at(along, pairs, self._bits[:, None, :])
        return along

    @cached_property
    def spared(self) -> np.ndarray:
        """For each open square, the set of the squares that a piece there does not attack."""
        attacked = self.along[self.through[:, 0]]
        for family in range(1, 4):
            attacked |= self.along[self.through[:, family]]
        rows, columns = self.through[:, 0] + 2, self.through[:, 1] - self.n + 2
        numbers = np.full((self.n + 4, self.n + 4), -1)
        numbers[rows, columns] = np.arange(len(rows))
        for down, across in _LEAPS if self._leaps else ():
            landings = numbers[rows + down, columns + across]
            leapers = np.flatnonzero(landings >= 0)
            landings = landings[leapers]
            attacked[leapers[:, None], self.through[landings]] |= self._bits[landings]
        return ~attacked
