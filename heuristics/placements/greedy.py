"""One piece at a time, never taken back until the end.

First come the candidates that save cost, as in a packing: the best first, and then in reading
order. Then, while targets are bare, one that covers about the most for its cost (Chvátal). Last,
the dearest pieces that have become needless leave.
"""

import numpy as np
from numpy.typing import NDArray

from knightboard.heuristics.placements.position import (
    WORK,
    Longs,
    Position,
    Rows,
    crowding,
    empty_position,
    flip,
    relief,
)
from knightboard.kernels.jit import kernel, sliced
from knightboard.problems.budget import Budget

_TAKE, _COVER, _TRIM = range(3)
_SLICE = 5_000_000
_NEARLY = 31 / 32  # of the best rate is good enough, which keeps the passes few


def greedy(rows: Rows, budget: Budget) -> Position:
    """It ignores limits, and independent pieces may leave targets that none can cover."""
    order = np.argsort(rows.cost, kind="stable")
    at = position_with(rows, order[rows.cost[order] < 0], budget)
    rate = np.inf if len(at.owner) else 0.0
    while rate > 0:
        rate = _NEARLY * _pass(rows, at, order, _COVER, rate, budget)
    _pass(rows, at, order[(rows.cost[order] > 0) & (at.chosen[order] > 0)][::-1], _TRIM, 0, budget)
    return at


def position_with(rows: Rows, candidates: Longs, budget: Budget) -> Position:
    """With each of these in turn that shares no clique with an earlier one."""
    at = empty_position(rows)
    _pass(rows, at, candidates, _TAKE, 0, budget)
    return at


def _pass(rows: Rows, at: Position, order: Longs, job: int, rate: float, budget: Budget) -> float:
    rates, done, order = np.array([rate, 0.0]), 0, np.array(order, np.int64)
    while done < len(order):
        budget.check()
        done = _sweep(rows, at, order, done, job, rates, sliced(_SLICE))
    return float(rates[1])


@kernel
def _sweep(
    rows: Rows,
    at: Position,
    order: Longs,
    done: int,
    job: int,
    rates: NDArray[np.float64],
    work: int,
) -> int:
    """`rates` holds the rate that covers well enough, and the best of those that fell short."""
    end = at.counts[WORK] + work
    while done < len(order) and at.counts[WORK] < end:
        candidate = order[done]
        done += 1
        at.counts[WORK] += 8
        if job == _TRIM:
            flips = at.loss[candidate] == 0
        else:
            flips = at.chosen[candidate] == 0 and crowding(rows, at, candidate) == 0
        if flips and job == _COVER:
            rate = relief(rows, at, candidate) * rows.worth[candidate]
            flips = rate >= rates[0]
            rates[1] = rates[1] if flips else max(rates[1], rate)
        if flips:
            flip(rows, at, candidate)
    return done
