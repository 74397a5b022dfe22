"""One node of the branch and bound: what its bounds rule out, and where it branches."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from knightboard.kernels.integers import int64, uint64
from knightboard.kernels.jit import inlined
from knightboard.search.queens.weighted.board import Board
from knightboard.search.queens.weighted.prices import Market, ascend, price_of

_STEPS = 12  # of the ascent at a node
# Prices are tried on credit: with so many rows left, a cut pays for this many ascents in vain.
CREDIT, _RETRY, NEVER = 12, 32, -(2**62)
_OVERSHOOT = 0.15  # the ascent aims past the limit, by this share of the way to it

# Of a level: its open squares, its rows without a piece, the square that it is trying (its row is
# -1 if there is none), and whether that square was the last of its row or column.
SIZE, FREE, ROW, COLUMN, IS_FORCED = range(5)
DEPTH, FOUND, EXPANDED, WRITTEN, WORK = range(5)


class Stack(NamedTuple):
    levels: np.ndarray
    sums: np.ndarray  # [level, sum], of the pieces placed
    prices: np.ndarray  # [level, line or sum]
    bounds: np.ndarray  # on all that a level has yet to search
    credit: np.ndarray  # by free rows
    columns: np.ndarray
    extremes: np.ndarray  # [0 or 1, row]: its least and its greatest weight
    room: np.ndarray  # in each row and column: how far its squares lie within the limit, squared
    here_sums: np.ndarray  # copies for `ascend`, since a kernel makes no views
    here_prices: np.ndarray
    batch: np.ndarray
    totals: np.ndarray


def choose(board: Board, market: Market, stack: Stack, depth: int, ordered: bool) -> bool:
    """Close the squares that the bounds rule out, and set the one to try. False if there is none.

    A forced piece is in every solution below, so placing it out of turn keeps their order.
    """
    n, levels = len(stack.columns), stack.levels
    if stack.bounds[depth] > board.high[0]:
        return False
    for at in range(len(board.low)):
        is_idle = board.low[at] <= 0 and board.high[at] >= board.most[at] and board.excluded[at] < 0
        if not is_idle and not _keep_within(board, market, stack, depth, at):
            return False
    fewest, line = _narrowest(market, stack, depth)
    for at in range(len(market.trial)):
        stack.here_prices[at] = stack.prices[depth, at]
    if fewest > 1 and _has_credit(stack, levels[depth, FREE]):
        is_alive = _keep_cheap(board, market, stack, depth)
        fewest, line = _narrowest(market, stack, depth) if is_alive else (0, 0)
        stack.credit[levels[depth, FREE]] += CREDIT if fewest < 2 else -1
        if fewest > 1 and board.high[0] < board.most[0]:
            line = _tightest(market, stack)
    if fewest == 0:
        return False
    if ordered and fewest > 1:
        line = 0
        while not market.width[line]:
            line += 1
    best = math.inf
    for index in range(levels[depth, SIZE]):
        row, column = int64(market.squares[index, 0]), int64(market.squares[index, 1])
        if row == line or column == line - n:
            cost = price_of(board, stack.here_prices, row, column) - market.least[row]
            cost = float(column) if ordered else max(cost, -1e300)
            if cost < best:
                best, levels[depth, ROW], levels[depth, COLUMN] = cost, row, column
    levels[depth, IS_FORCED] = int64(fewest == 1)
    return True


@inlined
def swap(market: Market, one: int, other: int) -> None:
    squares, i, j = market.squares, uint64(one), uint64(other)
    squares[i, 0], squares[j, 0] = squares[j, 0], squares[i, 0]
    squares[i, 1], squares[j, 1] = squares[j, 1], squares[i, 1]


def _narrowest(market: Market, stack: Stack, depth: int) -> tuple[int, int]:
    """The fewest open squares in a free row or column, and that row, or n more than that column."""
    n = len(stack.columns)
    for row in range(n):
        market.width[row] = market.crowd[row] = 0
    for index in range(stack.levels[depth, SIZE]):
        market.width[market.squares[index, 0]] += 1
        market.crowd[market.squares[index, 1]] += 1
    fewest, best, lines = n + 1, 0, 0
    for line in range(2 * n):
        width = market.width[line] if line < n else market.crowd[line - n]
        lines += width > 0
        if 0 < width < fewest:
            fewest, best = width, line
    return fewest if lines == 2 * stack.levels[depth, FREE] else 0, best


def _tightest(market: Market, stack: Stack) -> int:
    """The free row or column with the least room, whose branches are likely to be the smallest."""
    n, least, best = len(stack.columns), math.inf, 0
    for line in range(2 * n):
        is_free = market.width[line] if line < n else market.crowd[line - n]
        if is_free and stack.room[line] < least:
            least, best = stack.room[line], line
    return best


def _keep_within(board: Board, market: Market, stack: Stack, depth: int, at: int) -> bool:
    """Bound one sum by each row's extremes, in whole numbers. False if it is out of range."""
    n, size, extremes = len(stack.columns), stack.levels[depth, SIZE], stack.extremes
    for row in range(n):
        extremes[0, row], extremes[1, row] = board.most[at], -1
    for index in range(size):
        r = market.squares[index, 0]
        weight = board.weights[at, r, market.squares[index, 1]]
        extremes[0, r], extremes[1, r] = min(extremes[0, r], weight), max(extremes[1, r], weight)
    least = most = stack.sums[depth, at]
    for row in range(n):
        if extremes[1, row] >= 0:
            least += extremes[0, row]
            most += extremes[1, row]
    above, below = board.high[at] - least, most - board.low[at]
    if above < 0 or below < 0 or board.low[at] > board.high[at]:
        return False
    kept = 0
    for index in range(size):
        r = market.squares[index, 0]
        weight = board.weights[at, r, market.squares[index, 1]]
        swap(market, kept, index)
        kept += (weight - extremes[0, r] <= above) & (extremes[1, r] - weight <= below)
    stack.levels[depth, SIZE] = kept
    return not least == most == board.excluded[at]


def _has_credit(stack: Stack, free: int) -> bool:
    """Whether prices have been cutting nodes like this one. Now and then they get another try."""
    credit = stack.credit[free]
    return credit > 0 or (credit > NEVER and stack.totals[EXPANDED] % _RETRY == 0)  # type: ignore[no-any-return]


def _keep_cheap(board: Board, market: Market, stack: Stack, depth: int) -> bool:
    """Raise the level's bound, and close the squares whose reduced cost would pass the limit."""
    size, prices, n = stack.levels[depth, SIZE], stack.here_prices, len(stack.columns)
    for at in range(len(board.low)):
        stack.here_sums[at] = stack.sums[depth, at]
    limit, before = float(board.high[0]), stack.bounds[depth]
    target = min(limit + board.images + _OVERSHOOT * (limit - before), before + 2 * board.spread[0])
    bound = ascend(board, market, size, stack.here_sums, prices, _STEPS, target)
    stack.totals[WORK] += _STEPS * (size * len(board.low) + 4 * n)
    stack.bounds[depth] = max(before, bound)
    if bound > limit:
        return False
    for at in range(len(prices)):
        stack.prices[depth, at] = prices[at]
    for line in range(2 * n):
        stack.room[line] = 0.0
    kept = 0
    for index in range(size):
        row, column = int64(market.squares[index, 0]), int64(market.squares[index, 1])
        swap(market, kept, index)
        slack = limit - bound - (price_of(board, prices, row, column) - market.least[row])
        kept += slack >= 0
        stack.room[row] += max(slack, 0.0) ** 2
        stack.room[n + column] += max(slack, 0.0) ** 2
    stack.levels[depth, SIZE] = kept
    return True
