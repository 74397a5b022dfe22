"""The kernel of `local-search`: an ejection chain over placements with no two pieces in conflict.

A step takes a row or column that has no piece, puts one on the best of a few of its squares, and
ejects the pieces that attack it. A square is judged by its cost, less the costs of those pieces,
plus a toll for each of them. The toll rises with each step and falls whenever the board is full, so
the chain stays where full boards are rare and cheap. A broken limit's penalty adapts likewise.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from knightboard.kernels import rng
from knightboard.kernels.integers import uint64
from knightboard.kernels.jit import inlined, kernel
from knightboard.search.queens.weighted.board import Board, turned

STEPS, VACANT = range(2)

# Beside a line's cheapest squares, a step tries where it crosses some vacant lines, and a few more.
_CROSSINGS, _AT_RANDOM = 12, 2
_LONGEST_TABU = 3
_STEPS_TO_KICK = 200  # a piece is forced on the board, since the chain can run in circles
_NOISE = 0.01  # of the toll
_FALL, _STEPS_TO_RECOVER = 0.02, 2000
_PENALTY_STEP, _LEAST_PENALTY, _MOST_PENALTY = 1.05, 0.005, 2.0  # the last two are in tolls


class Chain(NamedTuple):
    """The lines are the rows, the columns, the diagonals and the antidiagonals, in that order."""

    costs: np.ndarray  # [row, column]; infinite if the square is closed
    candidates: np.ndarray  # [row or column, rank]: where along it the cheapest squares are
    columns: np.ndarray  # of each row's piece, or of its last one if it has none
    holders: np.ndarray  # the row of the piece on each line, or -1
    held: np.ndarray  # that piece's cost, or 0
    vacant: np.ndarray  # the rows and columns without a piece
    places: np.ndarray  # of those lines in `vacant`
    tabu: np.ndarray  # the step until which a row may not take its last square again
    sums: np.ndarray  # over `columns`, so that a gap does not count as a saving
    penalties: np.ndarray  # for missing a limit by a typical weight
    toll: np.ndarray  # the present one, the least and the most
    counts: np.ndarray
    state: np.ndarray


@kernel
def advance(board: Board, chain: Chain, steps: int) -> bool:
    """Take up to this many steps. True if it stopped at a placement within all the limits."""
    n, counts, toll = len(chain.columns), chain.counts, chain.toll
    rise = 1 + _FALL / _STEPS_TO_RECOVER
    for _ in range(steps):
        counts[STEPS] += 1
        toll[0] = toll[0] * rise if toll[0] < toll[2] else toll[2] / 1000
        if counts[VACANT]:
            line = chain.vacant[rng.below(chain.state, counts[VACANT])]
        else:
            line = rng.below(chain.state, 2 * n)
        row, column = _best_square(board, chain, line)
        if rng.below(chain.state, _STEPS_TO_KICK) == 0:
            row = rng.below(chain.state, n)
            column = chain.candidates[row, rng.below(chain.state, chain.candidates.shape[1])]
        if row >= 0 and board.is_open[row, column]:
            _insert(board, chain, row, column)
        if not counts[VACANT] and _adapt(board, chain) and chain.sums[0] <= board.high[0]:
            return True
    return False


def _best_square(board: Board, chain: Chain, line: int) -> tuple[int, int]:
    n, toll, listed = len(chain.columns), chain.toll[0], chain.candidates.shape[1]
    best, best_row, best_column = math.inf, -1, -1
    is_limited = len(board.low) > 1 or board.low[0] > 0
    noise = rng.bits(chain.state)
    for at in range(listed + _AT_RANDOM + min(chain.counts[VACANT], _CROSSINGS)):
        if at < listed:
            along = chain.candidates[uint64(line), at]
        elif at < listed + _AT_RANDOM:
            along = rng.below(chain.state, n)
        else:
            along = chain.vacant[at - listed - _AT_RANDOM] - n * (line < n)
            if not 0 <= along < n:
                continue
        row, column = (line, along) if line < n else (along, line - n)
        noise = uint64(noise * uint64(0xD1342543DE82EF95) + uint64(1))
        score = _price(chain, board.leaps, row, column) + _NOISE * 2.0**-22 * toll * (noise >> 40)
        if is_limited:
            score += _penalty(board, chain, row, column)
        if score < best and not _is_tabu(chain, row, column):
            best, best_row, best_column = score, row, column
    return best_row, best_column


@inlined
def _lines(n: int, row: int, column: int) -> tuple[int, int, int, int]:
    diagonal, antidiagonal = 3 * n - 1 - row + column, 4 * n + row + column
    return uint64(row), uint64(n + column), uint64(diagonal), uint64(antidiagonal)


@inlined
def _price(chain: Chain, leaps: bool, row: int, column: int) -> float:
    n, ejected = len(chain.columns), 0
    price = chain.costs[uint64(row), uint64(column)]
    for line in _lines(n, row, column):
        price -= chain.held[line]
        ejected += chain.holders[line] >= 0
    if leaps:
        for other in range(max(row - 2, 0), min(row + 3, n)):
            if _leaps_to(chain, other, row, column):
                price -= chain.held[other]
                ejected += 1
    return price + ejected * chain.toll[0]  # type: ignore[no-any-return]


@inlined
def _leaps_to(chain: Chain, other: int, row: int, column: int) -> bool:
    is_apart = abs((other - row) * (chain.columns[other] - column)) == 2
    return is_apart and chain.holders[other] >= 0  # type: ignore[no-any-return]


@inlined
def _is_tabu(chain: Chain, row: int, column: int) -> bool:
    is_recent = chain.holders[row] >= 0 or chain.tabu[row] > chain.counts[STEPS]
    return chain.columns[row] == column and is_recent  # type: ignore[no-any-return]


@inlined
def _miss(board: Board, at: int, total: int) -> int:
    """How far a sum is out of range. The leading sum's upper limit is left to the costs."""
    above = total - board.high[at] if at else 0
    return max(above, board.low[at] - total, board.images * (total == board.excluded[at]))  # type: ignore[no-any-return]


@inlined
def _penalty(board: Board, chain: Chain, row: int, column: int) -> float:
    penalty = 0.0
    for at in range(len(board.low)):
        change = board.weights[at, row, column] - board.weights[at, row, chain.columns[row]]
        miss = _miss(board, at, chain.sums[at] + board.images * change)
        penalty += chain.penalties[at] * miss / (board.spread[at] * board.images)
    return penalty


def _insert(board: Board, chain: Chain, row: int, column: int) -> None:
    """Put a piece on a square and on its images, and eject all that attack them."""
    n = len(chain.columns)
    for _ in range(1 if 2 * row == 2 * column == n - 1 else board.images):
        for line in _lines(n, row, column):
            _eject(board, chain, chain.holders[line])
        if board.leaps:
            for other in range(max(row - 2, 0), min(row + 3, n)):
                _eject(board, chain, other if _leaps_to(chain, other, row, column) else -1)
        for at in range(len(board.low)):
            before = board.weights[at, row, chain.columns[row]]
            chain.sums[at] += board.weights[at, row, column] - before
        chain.columns[row] = column
        for line in _lines(n, row, column):
            chain.holders[line], chain.held[line] = row, chain.costs[row, column]
        for filled in (row, n + column):
            chain.counts[VACANT] -= 1
            last, place = chain.vacant[chain.counts[VACANT]], chain.places[filled]
            chain.vacant[place], chain.places[last] = last, place
        row, column = turned(n, board.images, row, column)


@inlined
def _eject(board: Board, chain: Chain, row: int) -> None:
    """Take a row's piece off the board, with its images."""
    n = len(chain.columns)
    while row >= 0 and chain.holders[row] >= 0:
        column = chain.columns[row]
        for line in _lines(n, row, column):
            chain.holders[line], chain.held[line] = -1, 0.0
        for freed in (row, n + column):
            chain.vacant[chain.counts[VACANT]], chain.places[freed] = freed, chain.counts[VACANT]
            chain.counts[VACANT] += 1
        chain.tabu[row] = chain.counts[STEPS] + 1 + rng.below(chain.state, _LONGEST_TABU)
        row = turned(n, board.images, row, column)[0]


def _adapt(board: Board, chain: Chain) -> bool:
    """Set the toll and the penalties after a full board. True if it breaks no limit."""
    toll, is_valid = chain.toll[0], True
    for at in range(len(board.low)):
        is_broken = _miss(board, at, chain.sums[at]) > 0
        penalty = chain.penalties[at] * (_PENALTY_STEP if is_broken else 1 / _PENALTY_STEP)
        # No one size suits every limit, so a penalty that has grown in vain starts again.
        is_usual = _LEAST_PENALTY * toll <= penalty <= _MOST_PENALTY * toll
        chain.penalties[at] = penalty if is_usual else _LEAST_PENALTY * toll
        is_valid &= not is_broken
    chain.toll[0] = max(toll * (1 - (_FALL if is_valid else _FALL / 10)), chain.toll[1])
    return is_valid
