"""A Lagrangian bound on a board's leading sum, after Held and Karp.

Columns, diagonals and limits get prices in place of being enforced, and each row then takes its
cheapest square. Any prices give a true bound. Subgradient steps raise it towards that of the linear
programme. A square's reduced cost is how much dearer it is than the cheapest of its row.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from knightboard.kernels.integers import int64, uint64
from knightboard.kernels.jit import inlined, kernel
from knightboard.search.queens.weighted.board import Board

# Of the sizes that go into a bound: far more than rounding can change it by.
_ROUNDING = 1e-10
_MOMENTUM = 0.7  # the share of the last direction that a step keeps
_LENGTH = 0.7  # of Polyak's step
_STEPS = 12  # in a round at the root
_SLICE = 10_000_000


class Market(NamedTuple):
    """A line is a column, a diagonal or an antidiagonal. Prices are of lines, then of sums."""

    squares: np.ndarray  # [index, 0 or 1]: a row and a column. The first `size` are still open.
    crowd: np.ndarray  # open squares on each line
    lines: np.ndarray  # those that have one
    width: np.ndarray  # open squares in each row
    least: np.ndarray  # each row's cheapest price
    cheapest: np.ndarray  # and that square's column
    trial: np.ndarray  # prices
    direction: np.ndarray


def open_market(board: Board) -> Market:
    sums, n, _ = board.weights.shape
    squares = np.empty((np.count_nonzero(board.is_open), 2), np.uint16)
    squares[:, 0], squares[:, 1] = np.nonzero(board.is_open)
    crowd, lines = np.zeros((2, 5 * n), np.int64)
    width, cheapest = np.zeros((2, n), np.int64)
    trial, direction = np.zeros((2, 5 * n + sums))
    return Market(squares, crowd, lines, width, np.zeros(n), cheapest, trial, direction)


def root_prices(board: Board, rounds: int, stop: Callable[[], bool]) -> tuple[np.ndarray, float]:
    """Prices for the whole board, and their bound.

    Each round aims some way above the best bound: further after a success, else less far.
    """
    n = len(board.is_open)
    prices, placed = np.zeros(5 * n + len(board.low)), np.zeros_like(board.low)
    if stop() or not board.most.any():
        return prices, board.low[0]
    market = open_market(board)
    size, bound, reach = len(market.squares), 0.0, board.spread[0] * n**0.5 / 4
    steps = max(2, min(_STEPS, _SLICE // (board.weights.size + 1)))
    for _ in range(rounds):
        if stop() or bound > board.high[0] or reach < 1e-3:
            break
        raised = ascend(board, market, size, placed, prices, steps, bound + reach)
        reach *= 1.5 if raised - bound > reach / 2 else 0.9 if raised - bound > reach / 20 else 0.5
        bound = max(bound, raised)
    return prices, max(bound, board.low[0])


def priced(board: Board, prices: np.ndarray) -> np.ndarray:
    """Each square's weight with the prices of its lines and limits; infinite if it is closed."""
    n = len(board.is_open)
    windows = np.lib.stride_tricks.sliding_window_view(prices, n)
    total = board.weights[0] + prices[:n] + windows[n : 2 * n][::-1] + windows[3 * n : 4 * n]
    for at in np.flatnonzero(prices[5 * n :]):
        total += prices[5 * n + at] * board.weights[at]
    total[~board.is_open] = np.inf
    return total


def diagonal(n: int, row: int, column: int) -> int:
    return 2 * n - 1 - row + column


def antidiagonal(n: int, row: int, column: int) -> int:
    return 3 * n + row + column


@inlined
def price_of(board: Board, prices: np.ndarray, row: int, column: int) -> float:
    n, r, c = len(board.is_open), uint64(row), uint64(column)
    price = board.weights[0, r, c] + prices[c]
    price += prices[uint64(diagonal(n, row, column))] + prices[uint64(antidiagonal(n, row, column))]
    for at in range(1, len(board.low)):
        price += prices[5 * n + at] * board.weights[at, r, c]
    return price  # type: ignore[no-any-return]


@kernel
def ascend(
    board: Board,
    market: Market,
    size: int,
    placed: np.ndarray,
    prices: np.ndarray,
    steps: int,
    target: float,
) -> float:
    """Improve `prices` by Polyak's steps towards `target`, and return their bound.

    `placed` has the sums of the pieces so far. Every other row and column must have an open square.
    Unless the bound passes the leading sum's limit, `market.least` is left at these prices.
    """
    count = _list_lines(market, size)
    for at in range(len(prices)):
        market.trial[at], market.direction[at] = prices[at], 0.0
    best = bound = -math.inf
    for step in range(steps + 1):
        if step == steps:
            if bound == best:
                break
            for at in range(len(prices)):
                market.trial[at] = prices[at]
        elif step:
            _move(board, market, count, placed, target - bound)
        bound = _bound(board, market, size, count, placed)
        if bound > best:
            best = bound
            for at in range(len(prices)):
                prices[at] = market.trial[at]
            if best > board.high[0] or best >= target:
                break
    return best


def _list_lines(market: Market, size: int) -> int:
    n, count = len(market.width), 0
    for line in range(5 * n):
        market.crowd[line] = 0
    for row in range(n):
        market.width[row] = 0
    for index in range(size):
        row, column = int64(market.squares[index, 0]), int64(market.squares[index, 1])
        market.width[row] += 1
        market.crowd[column] += 1
        market.crowd[diagonal(n, row, column)] += 1
        market.crowd[antidiagonal(n, row, column)] += 1
    for line in range(5 * n):
        market.lines[count] = line
        count += market.crowd[line] > 0
    return count


def _bound(board: Board, market: Market, size: int, count: int, placed: np.ndarray) -> float:
    n, prices, least = len(market.width), market.trial, market.least
    for row in range(n):
        least[row] = math.inf
    for index in range(size):
        row, column = int64(market.squares[index, 0]), int64(market.squares[index, 1])
        price = price_of(board, prices, row, column)
        if price < least[uint64(row)]:
            least[uint64(row)], market.cheapest[uint64(row)] = price, column
    total, sizes = float(placed[0]), float(board.most[0])
    for row in range(n):
        total += least[row] if market.width[row] else 0.0
    for at in range(count):
        price = prices[uint64(market.lines[at])]
        total -= price
        sizes += abs(price)
    for at in range(1, len(placed)):
        price = prices[5 * n + at]
        total += price * (placed[at] - (board.high[at] if price > 0 else board.low[at]))
        sizes += abs(price) * board.most[at]
    return total - _ROUNDING * sizes


def _move(board: Board, market: Market, count: int, placed: np.ndarray, gap: float) -> None:
    """Raise the price of what the rows' choices overuse, and lower that of what they leave."""
    n, prices, direction = len(market.width), market.trial, market.direction
    for at in range(count):
        line = uint64(market.lines[at])
        direction[line] = _MOMENTUM * direction[line] - 1
    for row in range(n):
        if market.width[row]:
            column = market.cheapest[row]
            direction[uint64(column)] += 1
            direction[uint64(diagonal(n, row, column))] += 1
            direction[uint64(antidiagonal(n, row, column))] += 1
    norm = 1.0
    for at in range(count):
        line = uint64(market.lines[at])
        is_stuck = (market.lines[at] >= n) & (prices[line] == 0) & (direction[line] < 0)
        direction[line] = 0.0 if is_stuck else direction[line]
        norm += direction[line] ** 2
    for at in range(1, len(placed)):
        total, price = placed[at], prices[5 * n + at]
        for row in range(n):
            total += board.weights[at, row, market.cheapest[row]] if market.width[row] else 0
        is_high = price > 0 or (price == 0 and total > board.high[at])
        is_low = price < 0 or (price == 0 and total < board.low[at])
        excess = total - board.high[at] if is_high else total - board.low[at] if is_low else 0
        # A limit spans n rows, and would otherwise drown the lines.
        direction[5 * n + at] *= _MOMENTUM
        direction[5 * n + at] += excess / (board.spread[at] * math.sqrt(n))
        norm += direction[5 * n + at] ** 2
    length = _LENGTH * gap / norm
    for at in range(count):
        line = uint64(market.lines[at])
        price = prices[line] + length * direction[line]
        prices[line] = price if market.lines[at] < n else max(price, 0.0)
    for at in range(1, len(placed)):
        before = prices[5 * n + at]
        price = before + length * direction[5 * n + at] / (board.spread[at] * math.sqrt(n))
        prices[5 * n + at] = 0.0 if price * before < 0 else price
