"""Choose the n diagonals of one family that hold the pieces.

A choice has three totals: of its offsets, which must be 0; of their squares; and of its dark
diagonals. The last two are kept within ranges. Any weighted sum of the three is then bounded too,
and the cheapest diagonals that are left must fit in what remains of each such bound.
"""

from typing import NamedTuple

import numpy as np

from knightboard.kernels import rng
from knightboard.kernels.integers import int32, uint64
from knightboard.kernels.jit import kernel

_OUT_OF_REACH = 1 << 30
_CENTRES = np.linspace(-1, 1, 21)
# The first weightings give each total alone, so a finished choice has kept to its ranges exactly.
_ALONE = [(0, 1, 0), (0, 0, 1), (0, -1, 0), (0, 0, -1), (1, 0, 0), (-1, 0, 0)]
_DEPTH, _LEFT = range(2)


class Ranges(NamedTuple):
    """The least and the greatest totals of squared offsets and of dark diagonals."""

    squares: tuple[int, int]
    dark: tuple[int, int]


class Choices(NamedTuple):
    """Some choices: whether each takes each diagonal, and its totals of squares and of dark."""

    taken: np.ndarray
    totals: np.ndarray


class Family:
    """The diagonals of one direction, of which `forced` ones are in every choice.

    `odds` has the log-odds that each is taken. They steer the search, and rule nothing out.
    """

    def __init__(
        self, n: int, offsets: np.ndarray, dark: np.ndarray, forced: np.ndarray, odds: np.ndarray
    ) -> None:
        slopes = [(round(n * x), 1, 0) for x in _CENTRES]
        slopes += [(round(n * x), -1, 0) for x in _CENTRES[::5]]
        self._weights = np.array(_ALONE + slopes).T
        costs = np.column_stack([offsets, offsets**2, dark]) @ self._weights
        self._forced, self._spent = forced, costs[forced].sum(axis=0)
        self._left = n - int(forced.sum())
        # The doubtful ones come last, where the search has the most say.
        self._order = np.flatnonzero(~forced)[np.argsort(-abs(odds[~forced]), kind="stable")]
        self._chances = 0.5 + 0.5 * np.tanh(odds[self._order] / 2)
        self._costs = costs[self._order].astype(np.int32)
        shape = len(self._order) + 1, self._left + 1, costs.shape[1]
        self._least = np.full(shape, _OUT_OF_REACH, np.int32)
        self._least[:, 0] = 0
        for first in range(len(self._order)):
            cheapest = np.sort(self._costs[first:], axis=0)[: self._left]
            self._least[first, 1 : len(cheapest) + 1] = cheapest.cumsum(axis=0)

    def ranges(self) -> Ranges:
        """Bounds on every choice. With too few diagonals, no number lies within them."""
        least = self._least[0, self._left] + self._spent
        squares, dark = (
            (int(least[weights == 1].max()), -int(least[weights == -1].max()))
            for weights in self._weights[1:]
        )
        return Ranges(squares, dark)

    def walk(self, ranges: Ranges, random: rng.State) -> "Walk":
        """Start a search for the choices within these ranges."""
        most = np.zeros(self._weights.shape[1], np.int64)
        for weights, (low, high) in zip(self._weights[1:], ranges, strict=True):
            most += np.maximum(weights, 0) * high + np.minimum(weights, 0) * low
        room = np.zeros((len(self._order) + 1, len(most)), np.int32)
        room[0] = np.clip(most - self._spent, -_OUT_OF_REACH, _OUT_OF_REACH // 2)
        return Walk(
            costs=self._costs,
            least=self._least,
            chances=self._chances,
            order=self._order,
            ceilings=most[:2],
            room=room,
            tries=np.zeros(len(room), np.int64),
            taken=self._forced.copy(),
            cursor=np.array([0, self._left]),
            random=random,
        )


class Walk(NamedTuple):
    """A depth-first search, in which level i decides the diagonal `order[i]`."""

    costs: np.ndarray
    """By level and weighting: what taking the diagonal adds."""
    least: np.ndarray
    """By level, number still to take, and weighting: the least that these can add."""
    chances: np.ndarray
    order: np.ndarray
    ceilings: np.ndarray
    room: np.ndarray
    """By level and weighting: what may still be added."""
    tries: np.ndarray
    taken: np.ndarray
    cursor: np.ndarray
    random: rng.State


def is_over(walk: Walk) -> bool:
    return bool(walk.cursor[_DEPTH] < 0)


def advance(walk: Walk, nodes: int, patience: int = 0) -> Choices:
    """Walk on. With `patience`, start afresh after every so many nodes, which makes a sample."""
    found = Choices(np.empty((nodes, len(walk.taken)), bool), np.empty((nodes, 2), np.int64))
    size = _advance(walk, nodes, patience or nodes + 1, *found)
    return Choices(found.taken[:size].copy(), found.totals[:size].copy())


@kernel
def _advance(walk: Walk, nodes: int, patience: int, found: np.ndarray, totals: np.ndarray) -> int:
    costs, least, room, tries, taken = walk.costs, walk.least, walk.room, walk.tries, walk.taken
    depth, left, size = walk.cursor[_DEPTH], walk.cursor[_LEFT], 0
    last, restart = len(costs), patience
    for node in range(nodes):
        if node == restart:
            for level in range(depth):
                left += taken[walk.order[level]]
            depth, tries[0], restart = 0, 0, restart + patience
        if depth == last and left == 0 and _fits(room, least, depth, left):
            for diagonal in range(len(taken)):
                found[size, diagonal] = taken[diagonal]
            for total in range(2):
                totals[size, total] = walk.ceilings[total] - room[depth, total]
            size += 1
        while depth == last or tries[depth] == 2:
            depth -= 1
            if depth < 0:
                walk.cursor[_DEPTH] = depth
                return size
            left += taken[walk.order[depth]]
        diagonal = walk.order[depth]
        take = (
            not taken[diagonal] if tries[depth] else rng.uniform(walk.random) < walk.chances[depth]
        )
        taken[diagonal] = take
        tries[depth] += 1
        here, below, times = uint64(depth), uint64(depth + 1), int32(take)
        for weighting in range(room.shape[1]):
            room[below, weighting] = room[here, weighting] - times * costs[here, weighting]
        if take <= left and _fits(room, least, depth + 1, left - take):
            depth, left = depth + 1, left - take
            tries[depth] = 0
    walk.cursor[_DEPTH], walk.cursor[_LEFT] = depth, left
    return size


def _fits(room: np.ndarray, least: np.ndarray, depth: int, left: int) -> bool:
    is_short = False
    for weighting in range(room.shape[1]):
        is_short |= room[uint64(depth), weighting] < least[uint64(depth), uint64(left), weighting]
    return not is_short
