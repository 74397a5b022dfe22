"""Short searches, each from the empty board, with no diagonals chosen.

Among scattered blocks, an early piece can doom a huge subtree. Starting again leaves it behind.
"""

from knightboard.kernels import rng
from knightboard.search.queens.diagonals.cover import Cover
from knightboard.search.queens.diagonals.lines import Lines

_FIRST_LIMIT = 2000
_GROWTH = 1.05


class Restarts:
    """A resumable search. Its limit grows, so in the end it is complete."""

    def __init__(self, lines: Lines, seed: int) -> None:
        self.placement: list[int] | None = None
        self.expanded = 0
        self._lines, self._random = lines, rng.state(seed)
        self._cover, self._limit = Cover(lines, None, self._random), _FIRST_LIMIT

    def advance(self) -> bool:
        """Work for some milliseconds. True once there is a placement, or none can exist."""
        if self._cover.expanded >= self._limit:
            self._cover = Cover(self._lines, None, self._random)
            self._limit = int(self._limit * _GROWTH) + 1
        cover, before = self._cover, self._cover.expanded
        done = cover.advance(self._limit - before)
        self.expanded += cover.expanded - before
        if cover.found:
            self.placement = cover.placement()
        return done or self.placement is not None
