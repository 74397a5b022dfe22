"""Place the pieces as an exact cover of lines: 4n of them, once the diagonals are chosen.

Each row, column and chosen diagonal needs one piece, so the search goes on along whichever has the
fewest squares left, and turns back when any has none.
"""

import numpy as np

from knightboard.kernels import rng
from knightboard.kernels.integers import int64, popcount, trailing_zeros, uint64
from knightboard.kernels.jit import kernel
from knightboard.search.queens.diagonals.lines import Lines

_SLICE = 50_000
_NOISE = 2.0  # in squares, so that each start takes another course
# A line's rank is its squares, then its number, in one integer. One that needs no piece comes last.
_SQUARE, _SERVED = 1 << 10, 1 << 20
_LINE, _UNTRIED, _PIECE = range(3)
_DEPTH, _FOUND, _EXPANDED = range(3)


class Cover:
    """A resumable search for the placements whose diagonals are those `taken`.

    Without `taken`, any diagonal may hold a piece or stay empty. With `random`, the search stops at
    the first placement, and leans to the squares that close the fewest others.
    """

    def __init__(
        self, lines: Lines, taken: np.ndarray | None, random: rng.State | None = None
    ) -> None:
        n = lines.n
        self.found = self.expanded = 0
        self._lines, self._counts = lines, random is None
        self._random = rng.state(0) if random is None else random
        self._open = np.empty((n + 1, lines.size), np.uint64)
        self._open[0] = lines.along.diagonal()
        self._ranks = np.arange(lines.size)
        if taken is None:
            self._ranks[2 * n :] += _SERVED
        else:
            unused = 2 * n + np.flatnonzero(~taken)
            self._open[0] &= ~np.bitwise_or.reduce(lines.along[unused])
            self._ranks[unused] += _SERVED
        self._levels = np.zeros((n + 1, 3), np.uint64)
        self._totals = np.zeros(3, np.int64)

    def advance(self, nodes: int = _SLICE) -> bool:
        """Work for some milliseconds, or place so many pieces. True once the search is complete."""
        board = self._lines.through, self._lines.squares, self._lines.spared
        state = self._open, self._ranks, self._levels, self._totals, self._random
        _advance(*board, *state, self._counts, min(nodes, _SLICE))
        depth, self.found, self.expanded = self._totals.tolist()
        return depth < 0

    def placement(self) -> list[int]:
        """Each row's column, in the placement at which the search stopped."""
        n = self._lines.n
        pieces = self._lines.through[self._levels[:n, _PIECE].astype(np.int64)]
        return [column - n for _, column in sorted(pieces[:, :2].tolist())]


@kernel
def _advance(
    through: np.ndarray,
    squares: np.ndarray,
    spared: np.ndarray,
    words: np.ndarray,
    ranks: np.ndarray,
    levels: np.ndarray,
    totals: np.ndarray,
    random: rng.State,
    counts: bool,
    nodes: int,
) -> None:
    """Level `depth` has the open squares with that many pieces, and the line that it fills."""
    n, depth, expanded = squares.shape[1], totals[_DEPTH], 0
    if totals[_EXPANDED] == 0 and depth == 0:
        best = _SERVED
        for line in range(len(ranks)):
            best = min(best, popcount(words[0, line]) * _SQUARE + ranks[line])
        levels[0, _LINE], levels[0, _UNTRIED] = best % _SQUARE, words[0, best % _SQUARE]
    while depth >= 0 and expanded < nodes:
        here, below = uint64(depth), uint64(depth + 1)
        untried = levels[here, _UNTRIED]
        if not untried:
            depth -= 1
            if depth >= 0:
                _serve(through, int64(levels[depth, _PIECE]), ranks, -_SERVED)
            continue
        place = trailing_zeros(untried)
        if not counts and popcount(untried) > 1:
            place = _mildest(through, squares[levels[here, _LINE]], untried, words[here], random)
        levels[here, _UNTRIED] = untried ^ uint64(1) << uint64(place)
        piece = levels[here, _PIECE] = uint64(squares[levels[here, _LINE], place])
        expanded += 1
        if depth + 1 == n:
            totals[_FOUND] += 1
            if counts:
                continue
            break
        _serve(through, int64(piece), ranks, _SERVED)
        best = _SERVED
        for line in range(len(ranks)):
            word = words[below, line] = words[here, line] & spared[piece, line]
            best = min(best, popcount(word) * _SQUARE + ranks[line])
        levels[below, _LINE], levels[below, _UNTRIED] = best % _SQUARE, words[below, best % _SQUARE]
        depth += 1
    totals[_DEPTH] = depth
    totals[_EXPANDED] += expanded


def _mildest(
    through: np.ndarray, squares: np.ndarray, untried: int, words: np.ndarray, random: rng.State
) -> int:
    """The untried place on a line whose piece would close the fewest squares, give or take."""
    best, least = 0, np.inf
    while untried:
        place = trailing_zeros(untried)
        untried &= untried - uint64(1)
        harm = _NOISE * rng.uniform(random)
        for family in range(4):
            harm += popcount(words[through[squares[place], family]])
        if harm < least:
            best, least = place, harm
    return best


def _serve(through: np.ndarray, square: int, ranks: np.ndarray, change: int) -> None:
    for family in range(4):
        ranks[uint64(through[uint64(square), family])] += change
