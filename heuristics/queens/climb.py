"""Hill climbing, as in Russell and Norvig: a neighbour moves one piece within its row."""

import numpy as np

from knightboard.heuristics.queens.position import BARRED, Position, move, price_row
from knightboard.heuristics.queens.tally import (
    CONFLICTS,
    EVALUATIONS,
    OWN,
    PAUSED,
    SOLVED,
    STUCK,
    record,
)
from knightboard.kernels import rng
from knightboard.kernels.jit import kernel

_SLICE = 2_000_000

# One step looks at n² neighbours, which may take longer than a slice, so the scan is resumable.
_ROW, _TIES, _CHANGE, _BEST_ROW, _BEST_COLUMN, _SIDEWAYS = range(OWN, OWN + 6)


@kernel
def first_better(position: Position, prices: np.ndarray, tally: np.ndarray, log: np.ndarray) -> int:
    """Take the first better neighbour in reading order, again and again."""
    n = len(position.columns)
    for _ in range(_SLICE // n + 1):
        row = tally[_ROW]
        if tally[CONFLICTS] == 0:
            return SOLVED
        if row == n:
            return STUCK
        tally[_ROW] += 1
        if position.fixed[row]:
            continue
        price_row(position, row, prices)
        own = position.columns[row]
        for column in range(n):
            tally[EVALUATIONS] += column != own and prices[column] != BARRED
            if prices[column] < prices[own]:
                move(position, row, column)
                tally[_ROW] = 0
                if record(tally, log, prices[column] - prices[own]):
                    return PAUSED
                break
    return PAUSED


@kernel
def steepest(
    position: Position,
    prices: np.ndarray,
    sideways: int,
    tally: np.ndarray,
    log: np.ndarray,
    state: np.ndarray,
) -> int:
    """Take a best neighbour while it is better, or level and within `sideways` such in a row."""
    n = len(position.columns)
    for _ in range(_SLICE // n + 1):
        if tally[CONFLICTS] == 0:
            return SOLVED
        if tally[_ROW] < n:
            if not position.fixed[tally[_ROW]]:
                _scan(position, tally[_ROW], prices, tally, state)
            tally[_ROW] += 1
            continue
        change = tally[_CHANGE]
        tally[_SIDEWAYS] = tally[_SIDEWAYS] + 1 if change == 0 else 0
        if tally[_TIES] == 0 or change > 0 or tally[_SIDEWAYS] > sideways:
            return STUCK
        move(position, tally[_BEST_ROW], tally[_BEST_COLUMN])
        tally[_ROW] = tally[_TIES] = 0
        if record(tally, log, change):
            return PAUSED
    return PAUSED


def _scan(
    position: Position, row: int, prices: np.ndarray, tally: np.ndarray, state: np.ndarray
) -> None:
    """Merge a row's moves into the best so far, which stays uniform among all that tie."""
    tally[EVALUATIONS] += price_row(position, row, prices) - 1
    own = position.columns[row]
    now, prices[own] = prices[own], BARRED
    lowest = BARRED
    for column in range(len(prices)):
        lowest = min(lowest, prices[column])
    change = lowest - now
    if lowest == BARRED or (tally[_TIES] and change > tally[_CHANGE]):
        return
    if change != tally[_CHANGE]:
        tally[_TIES], tally[_CHANGE] = 0, change
    for column in range(len(prices)):
        if prices[column] == lowest:
            tally[_TIES] += 1
            if rng.below(state, tally[_TIES]) == 0:
                tally[_BEST_ROW], tally[_BEST_COLUMN] = row, column
