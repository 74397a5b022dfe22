"""Pair a choice of rising diagonals with one of falling diagonals.

Put the origin at the centre. A piece on (x, y) has the diagonals x + y and x - y, and every x and
every y occurs once. So in any solution:

- each family's offsets add up to 0;
- the squares of all 2n offsets add up to 2 sum(x^2) + 2 sum(y^2) = n (n^2 - 1) / 3;
- both families have as many dark diagonals, since a piece's two are of its square's colour.

Where many diagonals are closed, few pairs of choices meet all this, or none.
"""

from collections.abc import Generator
from typing import NamedTuple, TypeVar

import numpy as np

from knightboard.kernels import rng
from knightboard.search.queens.diagonals.choices import Choices, Family, Ranges, advance, is_over
from knightboard.search.queens.diagonals.lines import Lines

T = TypeVar("T")
Working = Generator[int, None, T]
"""Work in slices of some milliseconds. Each yields its effort, in nodes of a `Walk`."""

_SLICE = 1 << 14
_MOST_CHOICES, _MOST_PAIRS = 1 << 17, 1 << 20
_PATIENCE = 512
_NEWTON_STEPS = 12


class Pairs(NamedTuple):
    """Both families' choices, and for each pair its two places among them."""

    rising: np.ndarray
    falling: np.ndarray
    places: np.ndarray

    def taken(self, pair: int) -> np.ndarray:
        first, second = self.places[pair]
        return np.concatenate([self.rising[first], self.falling[second]])


class Pairing:
    """Finds the pairs of one board."""

    def __init__(self, lines: Lines, seed: int) -> None:
        n, through = lines.n, lines.through
        self._squares = n * (n * n - 1) // 3
        self._random = rng.state(seed)
        sizes = np.bincount(through.ravel(), minlength=lines.size)
        forced = np.zeros(lines.size, bool)
        forced[through[(sizes[through[:, :2]] == 1).any(axis=1)]] = True
        darks = (lines.offsets[0] + n - 1) % 2, lines.offsets[1] % 2
        odds = _odds(lines, np.where(forced, 30.0, np.log(sizes.clip(1) / n))[2 * n :])
        cut = [len(lines.offsets[0])]
        both = lines.offsets, darks, np.split(forced[2 * n :], cut), np.split(odds, cut)
        # A board with more forced diagonals than pieces has no solution, so any of them may go.
        self._families = [
            Family(n, offsets, dark, must & (must.cumsum() <= n), own_odds)
            for offsets, dark, must, own_odds in zip(*both, strict=True)
        ]
        self._ranges = [self._facing(family.ranges()) for family in self._families[::-1]]
        self._whole: list[Choices | None] = [None, None]
        self._is_crowded = [False, False]

    def every(self, effort: int) -> Working[Pairs | None]:
        """All the pairs, or None if they are too many, or take more than about this effort."""
        for side in (0, 1, 0):  # One family's list narrows the other's ranges.
            if self._whole[side] is None and not self._is_crowded[side]:
                yield from self._list(side, effort // 3)
            if (whole := self._whole[side]) is not None and not len(whole.taken):
                return Pairs(whole.taken, whole.taken, np.zeros((0, 2), int))
        rising, falling = self._whole
        if rising is None or falling is None:
            return None
        pairs = self._join(rising, falling, _MOST_PAIRS)
        return pairs if len(pairs.places) < _MOST_PAIRS else None

    def some(self, effort: int) -> Working[Pairs]:
        """A random sample of the pairs, with repeats."""
        samples = []
        for family, ranges, whole in zip(self._families, self._ranges, self._whole, strict=True):
            found = [] if whole is None else [whole]
            for _ in range(0, effort // 2 if whole is None else 0, _SLICE):
                found.append(advance(family.walk(ranges, self._random), _SLICE, _PATIENCE))
                yield _SLICE
                if sum(len(x.taken) for x in found) > _MOST_CHOICES:
                    break
            samples.append(_together(found))
        return self._join(samples[0], samples[1], _MOST_PAIRS)

    def _list(self, side: int, effort: int) -> Working[None]:
        walk, other = (
            self._families[side].walk(self._ranges[side], self._random),
            self._whole[1 - side],
        )
        wanted = None if other is None else np.unique(self._keys(other, facing=True))
        found, size = [], 0
        for _ in range(0, effort, _SLICE):
            choices = advance(walk, _SLICE)
            if wanted is not None:
                keys = self._keys(choices)
                is_wanted = wanted[np.searchsorted(wanted, keys) % len(wanted)] == keys
                choices = Choices(choices.taken[is_wanted], choices.totals[is_wanted])
            found.append(choices)
            size += len(choices.taken)
            yield _SLICE
            if is_over(walk):
                self._whole[side] = whole = _together(found)
                if size:
                    squares, dark = ((int(x.min()), int(x.max())) for x in whole.totals.T)
                    self._ranges[1 - side] = self._facing(Ranges(squares, dark))
                    self._is_crowded[1 - side] = False
                return
            if size > _MOST_CHOICES:
                self._is_crowded[side] = True
                return

    def _facing(self, ranges: Ranges) -> Ranges:
        """What one family's ranges leave to the other."""
        low, high = ranges.squares
        return Ranges((self._squares - high, self._squares - low), ranges.dark)

    def _keys(self, choices: Choices, facing: bool = False) -> np.ndarray:
        """The totals as one number, or with `facing` the totals that a partner must have."""
        squares, dark = choices.totals.T
        return (self._squares - squares if facing else squares) * 128 + dark

    def _join(self, rising: Choices, falling: Choices, most: int) -> Pairs:
        keys, wanted = self._keys(falling), self._keys(rising, facing=True)
        order = np.argsort(keys, kind="stable")
        starts = np.searchsorted(keys[order], wanted)
        ends = np.minimum((np.searchsorted(keys[order], wanted, "right") - starts).cumsum(), most)
        sizes = np.diff(ends, prepend=0)
        first = np.repeat(np.arange(len(wanted)), sizes)
        second = order[np.arange(len(first)) + (starts - (ends - sizes))[first]]
        return Pairs(rising.taken, falling.taken, np.column_stack([first, second]))


def why_none(n: int) -> str:
    """The reason why a board without a pair has no placement."""
    return (
        f"no {n} open diagonals of each direction have the sums, squares and colours "
        "that the diagonals of a placement have"
    )


def _together(batches: list[Choices]) -> Choices:
    return Choices(*map(np.concatenate, zip(*batches, strict=True)))


def _odds(lines: Lines, prior: np.ndarray) -> np.ndarray:
    """Tilt the diagonals' log-odds, by Newton's method, until the sums are right on average."""
    n = lines.n
    offsets = np.concatenate(lines.offsets) / n
    is_rising = np.arange(len(offsets)) < len(lines.offsets[0])
    terms = np.array([is_rising, ~is_rising, offsets * is_rising, offsets * ~is_rising, offsets**2])
    sums = np.array([n, n, 0, 0, (n - 1 / n) / 3])
    odds = prior
    for _ in range(_NEWTON_STEPS):
        chances = 0.5 + 0.5 * np.tanh(odds / 2)
        slopes = terms * chances * (1 - chances) @ terms.T + 1e-3 * np.eye(len(sums))
        step = np.linalg.solve(slopes, sums - terms @ chances) @ terms
        odds = odds + step / max(1, abs(step).max(initial=0) / 4)
    return odds
