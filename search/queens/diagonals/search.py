"""Find a placement, or prove that there is none, by way of the diagonals that it uses."""

import numpy as np

from knightboard.kernels import rng
from knightboard.search.queens.diagonals.cover import Cover
from knightboard.search.queens.diagonals.lines import Lines
from knightboard.search.queens.diagonals.pairs import Pairing, Pairs, Working

_FIRST_EFFORT = 1 << 17
_FIRST_LIMIT = 1 << 12  # on the pieces placed for one pair, before another gets its turn
_EFFORT_PER_PIECE = 4
_EFFORT_PER_PAIR = 2000


class Search:
    """A resumable search. Its `effort` is in nodes of a `Walk`.

    While the pairs of choices are too many to list, it covers random ones, in rounds that double.
    Once it has them all, it covers each, with a limit that grows until every one is decided.
    """

    def __init__(self, lines: Lines, seed: int) -> None:
        self.placement: list[int] | None = None
        self.pairs: int | None = None  # how many there are, once they are all listed
        self.expanded = self.effort = 0
        self._tried = self._refuted = 0
        self._lines, self._seed = lines, seed
        self._random = rng.state(seed)
        self._shuffler = np.random.default_rng(self._random)
        self._work = self._search()

    def advance(self) -> bool:
        """Work for some milliseconds. True once there is a placement, or none can exist."""
        effort = next(self._work, None)
        self.effort += effort or 0
        return effort is None or self.placement is not None

    def is_promising(self) -> bool:
        """False if the pairs are countless and mostly have no cover, as among scattered blocks."""
        return self.pairs is not None or 2 * self._refuted <= self._tried

    def _search(self) -> Working[None]:
        pairing = Pairing(self._lines, self._seed)
        effort = listing = _FIRST_EFFORT
        while (pairs := (yield from pairing.every(listing))) is None:
            sample = yield from pairing.some(effort // 2)
            end = self.effort + 2 * effort
            for pair in self._shuffler.permutation(len(sample.places)):
                yield from self._cover(sample, pair, max(_FIRST_LIMIT, effort // 256))
                if self.effort >= end:
                    break
            effort *= 2
            # The list is needed only for a proof, which is unlikely while samples are plenty.
            listing = effort // 8 if self.effort >= end and self.is_promising() else effort
        self.pairs = len(pairs.places)
        waiting, limit = self._shuffler.permutation(self.pairs).tolist(), _FIRST_LIMIT
        while waiting:
            undecided = []
            for pair in waiting:
                if not (yield from self._cover(pairs, pair, limit)):
                    undecided.append(pair)
            waiting, limit = undecided, 4 * limit

    def _cover(self, pairs: Pairs, pair: int, limit: int) -> Working[bool]:
        """True if the pair is shown to have no cover."""
        cover, done = Cover(self._lines, pairs.taken(pair), self._random), False
        self.effort += _EFFORT_PER_PAIR
        while not done and cover.expanded < limit:
            before = cover.expanded
            done = cover.advance(limit - before)
            self.expanded += cover.expanded - before
            if cover.found:
                self.placement = cover.placement()
            yield _EFFORT_PER_PIECE * (cover.expanded - before)
        self._tried += 1
        self._refuted += done
        return done
