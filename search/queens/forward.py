"""Backtracking with forward checking, compiled, for boards whose rows fit in 64 bits.

Each level keeps the columns still allowed in every open row. A board is dead as soon as a row or a
column has no square left, and a row or column with one square left is filled at once.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from knightboard.kernels.integers import int64, popcount, trailing_zeros, uint64
from knightboard.kernels.jit import kernel
from knightboard.search.queens.masks import attacked

_SLICE = 100_000

# What a level holds beside its masks: the row it fills, that row's untried columns, and as masks
# the rows and the columns that have no piece.
_ROW, _UNTRIED, _OPEN_ROWS, _OPEN_COLUMNS = range(4)
_DEPTH, _FOUND, _EXPANDED, _WRITTEN = range(4)


class Forward:
    """A resumable search for the placements that keep to `allowed`, a mask of columns per row.

    `ordered` finds them in lexicographic order; otherwise the row with the fewest squares goes
    first. With `turn` of 90 or 180, only placements that this rotation leaves unchanged are found.
    `advance` pauses after `batch` placements; with a batch of 0 they are only counted.
    """

    def __init__(
        self,
        allowed: Sequence[int],
        leaps: bool,
        *,
        ordered: bool = False,
        turn: int = 0,
        batch: int = 0,
        wrap: str = "none",
    ) -> None:
        n = len(allowed)
        self.found = self.expanded = 0
        self.latest: list[list[int]] = []  # the placements that the last call of `advance` found
        self._rules = (_spared(n, leaps, wrap), ordered, turn)
        self._masks = np.zeros((n + 1, n), np.uint64)
        self._masks[0] = allowed
        self._levels = np.zeros((n + 1, 4), np.uint64)
        self._levels[0] = (0, 0, 2**n - 1, 2**n - 1)
        self._columns = np.zeros(n, np.int64)
        self._batch = np.zeros((batch, n), np.int64)
        self._totals = np.zeros(4, np.int64)

    def advance(self, nodes: int = _SLICE) -> bool:
        """Work for some milliseconds, or place so many pieces. True once the search is complete."""
        arrays = self._masks, self._levels, self._columns, self._batch, self._totals
        done = _advance(*arrays, *self._rules, min(nodes, _SLICE))
        _, self.found, self.expanded, written = self._totals.tolist()
        self.latest = self._batch[:written].tolist()
        return done

    def stack(self) -> list[tuple[int, int]]:
        """The squares of the pieces on the board, in the order of their placing."""
        rows = self._levels[: max(self._totals[_DEPTH] + bool(self.latest), 0), _ROW]
        return [(row, int(self._columns[row])) for row in rows.tolist()]

    def share_done(self) -> float:
        """A guess at how much of the tree is behind it, as if sibling branches were of one size."""
        done, weight = 0.0, 1.0
        for depth, (row, column) in enumerate(self.stack()):
            choices, untried = int(self._masks[depth, row]), int(self._levels[depth, _UNTRIED])
            if choices >> column + 1 == untried >> column + 1:  # or else its column forced it
                weight /= choices.bit_count()
                done += weight * (choices % 2**column).bit_count()
        return done


@lru_cache(maxsize=16)
def _spared(n: int, leaps: bool, wrap: str) -> np.ndarray:
    """By a piece's column, and by n more than the rows from it: the columns that are safe."""
    masks = [
        [~attacked(1 << column, abs(down), leaps, n, wrap) % 2**n for down in range(-n, n)]
        for column in range(n)
    ]
    return np.array(masks, np.uint64)


@kernel
def _advance(
    masks: np.ndarray,
    levels: np.ndarray,
    columns: np.ndarray,
    batch: np.ndarray,
    totals: np.ndarray,
    spared: np.ndarray,
    ordered: bool,
    turn: int,
    nodes: int,
) -> bool:
    """Search on from the stored depth; true if the tree is exhausted.

    Level `depth` describes the board with `depth` pieces, and `columns` holds those pieces.
    """
    n, depth = len(columns), totals[_DEPTH]
    if totals[_EXPANDED] == 0 and depth == 0:
        _choose(masks[0], levels[0], ordered)
    written = expanded = 0
    while depth >= 0 and expanded < nodes:
        untried = levels[depth, _UNTRIED]
        if not untried:
            depth -= 1
            continue
        levels[depth, _UNTRIED] = untried & (untried - uint64(1))
        row, column = int64(levels[depth, _ROW]), trailing_zeros(untried)
        columns[row] = column
        expanded += 1
        if turn and not _can_turn(masks[depth], levels[depth], columns, row, turn):
            continue
        if depth + 1 < n:
            _place(masks, levels, depth, row, column, spared)
            depth += 1
            if turn:
                image_row, image_column = _image(n, row, column, turn)
                masks[depth, image_row] &= _bit(image_column)
            _choose(masks[depth], levels[depth], ordered)
            continue
        totals[_FOUND] += 1
        if len(batch):
            for other in range(n):
                batch[written, other] = columns[other]
            written += 1
            if written == len(batch):
                break
    totals[_DEPTH], totals[_WRITTEN] = depth, written
    totals[_EXPANDED] += expanded
    return depth < 0


def _bit(index: int) -> int:
    return uint64(1) << uint64(index)


def _image(n: int, row: int, column: int, turn: int) -> tuple[int, int]:
    return (column, n - 1 - row) if turn == 90 else (n - 1 - row, n - 1 - column)


def _can_turn(
    masks: np.ndarray, level: np.ndarray, columns: np.ndarray, row: int, turn: int
) -> bool:
    """Whether the rotated image of the piece in `row` is, or can still become, a piece."""
    image_row, image_column = _image(len(columns), row, columns[row], turn)
    if image_row != row and level[_OPEN_ROWS] & _bit(image_row):
        return masks[image_row] & _bit(image_column) != 0
    return columns[image_row] == image_column


def _place(
    masks: np.ndarray, levels: np.ndarray, depth: int, row: int, column: int, spared: np.ndarray
) -> None:
    """Fill the next level with the board that has one more piece, on (row, column)."""
    n, piece = masks.shape[1], _bit(column)
    for other in range(n):
        safe = spared[uint64(column), uint64(n + other - row)]
        masks[depth + 1, other] = masks[depth, other] & safe
    levels[depth + 1, _OPEN_ROWS] = levels[depth, _OPEN_ROWS] & ~_bit(row)
    levels[depth + 1, _OPEN_COLUMNS] = levels[depth, _OPEN_COLUMNS] & ~piece


def _choose(masks: np.ndarray, level: np.ndarray, ordered: bool) -> None:
    """Set the row that this level fills and the columns to try there: none if the board is dead.

    A forced piece is in every solution below, so placing it out of turn keeps their order.
    """
    once = twice = uint64(0)
    best, fewest = 0, 65
    rows = level[_OPEN_ROWS]
    while rows:
        row = trailing_zeros(rows)
        rows &= rows - uint64(1)
        twice |= once & masks[row]
        once |= masks[row]
        size = popcount(masks[row])
        if size < fewest:
            best, fewest = row, size
    untried = masks[best]
    lonely = once & ~twice
    if once != level[_OPEN_COLUMNS]:
        untried = uint64(0)
    elif fewest > 1 and lonely:
        untried = _bit(trailing_zeros(lonely))
        best = 0
        while not (masks[best] & untried and level[_OPEN_ROWS] & _bit(best)):
            best += 1
    elif fewest > 1 and ordered:
        best = trailing_zeros(level[_OPEN_ROWS])
        untried = masks[best]
    level[_ROW], level[_UNTRIED] = best, untried
