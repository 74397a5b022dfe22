"""Count placements row by row with bitmasks, a batch of partial boards at a time.

This visits the same tree as the textbook recursion. That one spends most of its time on branches
the processor cannot predict, so here each row has a stack of partial boards and a whole batch is
advanced by straight-line code: a board is always written, and kept by moving the end of the stack.
"""

from collections.abc import Sequence

import numpy as np

from knightboard.kernels.integers import uint64
from knightboard.kernels.jit import kernel

_BATCH = 96
_SLICE = 4_000_000

# A partial board, seen from the next row to fill: the columns not tried yet, the columns taken, the
# squares attacked along each diagonal, and the squares a knight's move from the last piece that lie
# one row further down.
_UNTRIED, _TAKEN, _LEFT, _RIGHT, _LEAPS = _FIELDS = range(5)
_WIDTH = len(_FIELDS)

_FOUND, _EXPANDED = range(2)


class Sweep:
    """A resumable count of the placements that keep to `allowed`, a mask of columns per row."""

    def __init__(self, allowed: Sequence[int], leaps: bool) -> None:
        n = len(allowed)
        self.found = self.expanded = 0
        self._leaps = np.uint64(2**64 - 1 if leaps else 0)
        self._allowed = np.array(allowed, np.uint64)
        # A column that no later row may use is due: a board that has not taken it is dead.
        later = np.bitwise_or.accumulate(self._allowed[::-1])[::-1]
        self._due = np.uint64(2**n - 1) & ~later
        self._stacks = np.empty((n, 2 * _BATCH * _WIDTH), np.uint64)
        self._stacks[0, :_WIDTH] = (allowed[0], 0, 0, 0, 0)
        self._heights = np.zeros(n, np.int64)
        self._heights[0] = allowed[0] != 0
        self._totals = np.zeros(2, np.int64)

    def advance(self) -> bool:
        """Work for some milliseconds. True once the count is complete."""
        done = _advance(
            self._allowed, self._due, self._leaps, self._stacks, self._heights, self._totals
        )
        self.found, self.expanded = self._totals.tolist()
        return done


@kernel
def _advance(
    allowed: np.ndarray,
    due: np.ndarray,
    leaps: np.uint64,
    stacks: np.ndarray,
    heights: np.ndarray,
    totals: np.ndarray,
) -> bool:
    """Expand batches until the slice is used up; true if no board is left.

    A row is expanded only while the stack below it holds less than a batch, so no stack outgrows
    two batches. Every board on a stack has an untried column, and a board on the last row's stack
    has exactly one, so it is a solution.
    """
    last = len(allowed) - 1
    expanded = 0
    while expanded < _SLICE:
        totals[_FOUND] += heights[last]
        heights[last] = 0
        row = _next_row(heights)
        if row < 0:
            break
        expanded += min(heights[row], _BATCH)
        _expand(stacks[row], stacks[row + 1], heights, row, allowed[row + 1], due[row + 1], leaps)
    totals[_EXPANDED] += expanded
    return expanded < _SLICE


def _next_row(heights: np.ndarray) -> int:
    """The deepest row with a full batch, or else the first with any board, or else -1."""
    first = -1
    for row in range(len(heights) - 1, -1, -1):
        if heights[row] >= _BATCH:
            return row
        if heights[row]:
            first = row
    return first


def _expand(
    boards: np.ndarray,
    below: np.ndarray,
    heights: np.ndarray,
    row: int,
    allowed: int,
    due: int,
    leaps: np.uint64,
) -> None:
    """Give each board of the top batch a piece on its lowest untried column."""
    # Unsigned positions spare every access numba's test for a negative index.
    one, two, width = uint64(1), uint64(2), uint64(_WIDTH)
    batch = min(heights[row], _BATCH)
    source = kept = uint64(heights[row] - batch) * width
    end = uint64(heights[row + 1]) * width
    for _ in range(batch):
        untried, taken = boards[source + uint64(_UNTRIED)], boards[source + uint64(_TAKEN)]
        left, right = boards[source + uint64(_LEFT)], boards[source + uint64(_RIGHT)]
        leapt = boards[source + uint64(_LEAPS)]
        source += width

        rest = untried & (untried - one)
        _write(boards, kept, rest, taken, left, right, leapt)
        kept += width if rest else uint64(0)

        piece = untried ^ rest
        taken, left, right = taken | piece, (left | piece) << one, (right | piece) >> one
        leaper = piece & leaps
        safe = allowed & ~(taken | left | right | leapt | leaper << two | leaper >> two)
        _write(below, end, safe, taken, left, right, leaper << one | leaper >> one)
        end += width * uint64((safe != 0) & (due & ~taken == 0))
    heights[row] = kept // width
    heights[row + 1] = end // width


def _write(
    stack: np.ndarray, at: int, untried: int, taken: int, left: int, right: int, leapt: int
) -> None:
    stack[at + uint64(_UNTRIED)] = untried
    stack[at + uint64(_TAKEN)] = taken
    stack[at + uint64(_LEFT)] = left
    stack[at + uint64(_RIGHT)] = right
    stack[at + uint64(_LEAPS)] = leapt
