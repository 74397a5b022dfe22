"""Branch and bound over the open squares of a board, compiled.

A node either puts a piece and its images on a square, or closes those squares. The open squares of
each level are the front of one array, which is only ever reordered, so backing up costs nothing.
"""

from __future__ import annotations

import math

import numpy as np

from knightboard.kernels.jit import is_loaded, kernel, sliced
from knightboard.problems.steps import ENDLESS
from knightboard.search.queens.weighted.board import Board, attacks, attacks_over_the_edge, turned
from knightboard.search.queens.weighted.node import (
    COLUMN,
    CREDIT,
    DEPTH,
    EXPANDED,
    FOUND,
    FREE,
    IS_FORCED,
    NEVER,
    ROW,
    SIZE,
    WORK,
    WRITTEN,
    Stack,
    choose,
    swap,
)
from knightboard.search.queens.weighted.prices import Market, open_market

_SLICE = 4_000_000
_SMALLEST_PRICED = 9  # on a smaller board, prices at each node cost more than they save


class Tree:
    """A resumable search for a board's placements. `ordered` finds them in lexicographic order.

    `advance` pauses after `batch` placements; with a batch of 0 they are only counted. The limit
    `board.high[0]` may be lowered in a pause.
    """

    def __init__(
        self, board: Board, prices: np.ndarray, *, ordered: bool = False, batch: int = 0
    ) -> None:
        sums, n, _ = board.weights.shape
        self._board, self._market, self._ordered = board, open_market(board), ordered
        has_prices = n >= _SMALLEST_PRICED and board.most.any()
        self._stack = Stack(
            levels=np.zeros((n + 1, 5), np.int64),
            sums=np.zeros((n + 1, sums), np.int64),
            prices=np.zeros((n + 1, len(prices))),
            bounds=np.zeros(n + 1),
            credit=np.full(n + 1, 4 * CREDIT if has_prices else NEVER, np.int64),
            columns=np.zeros(n, np.int64),
            extremes=np.zeros((2, n), np.int64),
            room=np.zeros(2 * n),
            here_sums=np.zeros(sums, np.int64),
            here_prices=prices.copy(),
            batch=np.zeros((batch, n), np.int64),
            totals=np.zeros(5, np.int64),
        )
        self._stack.levels[0] = (len(self._market.squares), n, -1, 0, 0)
        self._stack.prices[0] = prices

    @property
    def found(self) -> int:
        return int(self._stack.totals[FOUND])

    @property
    def expanded(self) -> int:
        return int(self._stack.totals[EXPANDED])

    @property
    def work(self) -> int:
        """About how many squares it has looked at."""
        return int(self._stack.totals[WORK])

    @property
    def latest(self) -> list[list[int]]:
        """The placements that the last call of `advance` found."""
        return self._stack.batch[: self._stack.totals[WRITTEN]].tolist()

    @property
    def bound(self) -> float:
        """No placement within the limits that is yet to be found has a smaller leading sum."""
        depth = self._stack.totals[DEPTH]
        if depth < 0:
            return math.inf
        choices = np.flatnonzero(self._stack.levels[:depth, IS_FORCED] == 0)
        return float(self._stack.bounds[choices[0] if len(choices) else depth])

    @staticmethod
    def is_compiled() -> bool:
        return is_loaded(_advance)

    def advance(self, steps: int = ENDLESS, until: int | None = None) -> bool:
        """Work to the end of a slice, or for at most so many steps. True once it is complete."""
        work = min(steps, (until or self.slice_end()) - self.work)  # a step takes some work
        return _advance(self._board, self._market, self._stack, self._ordered, work)

    def slice_end(self) -> int:
        """The `work` that it will have done in some milliseconds."""
        return self.work + sliced(_SLICE)

    def stack(self) -> list[list[int]]:
        """The squares that it has taken, without their images."""
        levels = self._stack.levels[: self._stack.totals[DEPTH] + 1]
        return levels[levels[:, ROW] >= 0][:, [ROW, COLUMN]].tolist()  # type: ignore[no-any-return]


@kernel
def _advance(board: Board, market: Market, stack: Stack, ordered: bool, work: int) -> bool:
    n, levels, totals = len(stack.columns), stack.levels, stack.totals
    depth, end, totals[WRITTEN] = totals[DEPTH], totals[WORK] + work, 0
    while depth >= 0 and totals[WORK] < end:
        totals[WORK] += (levels[depth, SIZE] + n) * (len(board.low) + 2)
        if levels[depth, ROW] >= 0:
            if levels[depth, IS_FORCED]:
                depth -= 1
                continue
            levels[depth, SIZE] = _close(board, market, stack, depth, False)
        if not choose(board, market, stack, depth, ordered):
            depth -= 1
            continue
        totals[EXPANDED] += 1
        _place(board, market, stack, depth)
        if levels[depth + 1, FREE]:
            depth += 1
        elif _is_within(board, stack, depth + 1):
            totals[FOUND] += 1
            if len(stack.batch):
                for row in range(n):
                    stack.batch[totals[WRITTEN], row] = stack.columns[row]
                totals[WRITTEN] += 1
                if totals[WRITTEN] == len(stack.batch):
                    break
    totals[DEPTH] = depth
    return depth < 0  # type: ignore[no-any-return]


def _is_within(board: Board, stack: Stack, depth: int) -> bool:
    for at in range(len(board.low)):
        total = stack.sums[depth, at]
        if total < board.low[at] or total > board.high[at] or total == board.excluded[at]:
            return False
    return True


def _close(board: Board, market: Market, stack: Stack, depth: int, is_taken: bool) -> int:
    """Move a level's square and its images behind its open squares; return how many those are.

    If the square `is_taken`, all that they attack goes too.
    """
    size, row, column = (
        stack.levels[depth, SIZE],
        stack.levels[depth, ROW],
        stack.levels[depth, COLUMN],
    )
    wraps = is_taken and board.periods[0] + board.periods[1] > 0
    for _ in range(board.images):
        kept = 0
        for index in range(size):
            down, across = market.squares[index, 0] - row, market.squares[index, 1] - column
            is_gone = attacks(down, across, board.leaps) if is_taken else down | across == 0
            if wraps:
                is_gone |= attacks_over_the_edge(down, across, board.leaps, board.periods)
            swap(market, kept, index)
            kept += not is_gone
        size = kept
        row, column = turned(len(stack.columns), board.images, row, column)
    return size  # type: ignore[no-any-return]


def _place(board: Board, market: Market, stack: Stack, depth: int) -> None:
    """Fill the next level with the board on which this level's square is taken."""
    n, levels = len(stack.columns), stack.levels
    row, column = levels[depth, ROW], levels[depth, COLUMN]
    pieces = 1 if 2 * row == 2 * column == n - 1 else board.images
    for at in range(len(board.low)):
        stack.sums[depth + 1, at] = stack.sums[depth, at] + pieces * board.weights[at, row, column]
    for _ in range(pieces):
        stack.columns[row] = column
        row, column = turned(n, board.images, row, column)
    levels[depth + 1, SIZE] = _close(board, market, stack, depth, True)
    levels[depth + 1, FREE], levels[depth + 1, ROW] = levels[depth, FREE] - pieces, -1
    stack.bounds[depth + 1] = stack.bounds[depth]
    for at in range(len(market.trial)):
        stack.prices[depth + 1, at] = stack.prices[depth, at]
