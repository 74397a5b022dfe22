"""The solver `local-search`: an ejection chain over the squares that prices show to be cheap."""

from __future__ import annotations

import math

import numpy as np

from knightboard.heuristics.queens.ejection import STEPS, Chain, advance
from knightboard.kernels import rng
from knightboard.kernels.jit import sliced
from knightboard.search.queens.weighted.board import Board, symmetrised
from knightboard.search.queens.weighted.incumbent import Incumbent
from knightboard.search.queens.weighted.prices import priced

_CANDIDATES = 24
_FIRST_TOLL = 200  # in the usual difference between a row's cheap squares
_SLICE = 30_000
_ROUNDS = 20
_MOST_PATIENCE = 20_000_000


def patience(board: Board, is_timed: bool) -> int:
    """How many steps without a better placement make it unlikely that one will come."""
    steps = 5000 + len(board.is_open) ** 4 // 8
    return steps if is_timed else min(steps, _MOST_PATIENCE // len(board.low))


class Walk:
    """A local search that can be resumed. Each row and column must have an open square."""

    def __init__(self, best: Incumbent) -> None:
        self._best, self._chain, self._improved = best, _chain(best), 0

    def go(self, patience: float, steps: float = math.inf) -> None:
        """Walk until `patience` steps in a row have found nothing better, or `steps` are taken."""
        best, chain = self._best, self._chain
        end, most = chain.counts[STEPS] + steps, sliced(_SLICE // len(chain.sums))
        counter = best.run.budget.steps
        if not chain.counts[STEPS]:
            counter.begin(self._read)
        while not best.is_over():
            left = min(self._improved + patience, end) - chain.counts[STEPS]
            if left <= 0:
                break
            before = int(chain.counts[STEPS])
            if advance(best.board, chain, counter.allow(int(min(left, most + 1)))):
                best.offer(chain.columns.tolist())
                self._improved = int(chain.counts[STEPS])
            counter.took(int(chain.counts[STEPS]) - before, "move", self._read)
        best.stats["steps"] = int(chain.counts[STEPS])

    def _read(self) -> tuple[list[int | None], int | None]:
        pieces = zip(self._chain.columns.tolist(), self._chain.holders, strict=False)
        return self._best.state([column if holder >= 0 else None for column, holder in pieces])


def _chain(best: Incumbent) -> Chain:
    """An empty board.

    The diagonals' prices help to choose the candidates, but stay out of the costs: a placement
    leaves half of the diagonals empty, and is no better for it.
    """
    board, n = best.board, len(best.board.is_open)
    prices = best.prices(_ROUNDS)
    reduced = _costs(best, prices)
    least = reduced.min(axis=1, keepdims=True)
    reduced -= least
    candidates = _cheapest(best, reduced)
    prices = prices.copy()
    prices[n : 5 * n] = 0
    costs = _costs(best, prices)
    costs -= least
    columns, toll = candidates[:n, 0].copy(), _FIRST_TOLL * _unit(board, reduced, candidates[:n])
    return Chain(
        costs,
        candidates,
        columns,
        holders=np.full(6 * n, -1, np.int64),
        held=np.zeros(6 * n),
        vacant=np.arange(2 * n),
        places=np.arange(2 * n),
        tabu=np.zeros(n, np.int64),
        sums=board.weights[:, np.arange(n), columns].sum(axis=1),
        penalties=np.full(len(board.low), toll / 50),
        toll=np.array([toll, toll / 1000, toll * 1000]),
        counts=np.array([0, 2 * n]),
        state=rng.state(best.run.seed),
    )


def _costs(best: Incumbent, prices: np.ndarray) -> np.ndarray:
    """Each square's price, which is the same for its images."""
    best.run.budget.check()
    board = best.board
    if not board.most.any():
        return np.where(board.is_open, 0.0, np.inf)
    return symmetrised(priced(board, prices), board.images) / board.images


def _cheapest(best: Incumbent, reduced: np.ndarray) -> np.ndarray:
    """Where the cheapest squares of each row and then of each column are, ties at random."""
    n, random = len(reduced), np.random.default_rng(best.run.seed)
    number, block, blocks = min(_CANDIDATES, n), 256, []
    for lines in (reduced, reduced.T):
        for first in range(0, n, block):
            best.run.budget.check()
            some = lines[first : first + block]
            some = some + random.random(some.shape) * (best.board.spread[0] / n / 100)
            blocks.append(np.argpartition(some, number - 1, axis=1)[:, :number].copy())
    return np.ascontiguousarray(np.concatenate(blocks))


def _unit(board: Board, reduced: np.ndarray, candidates: np.ndarray) -> float:
    """The usual difference in cost between one of a row's cheap squares and the next."""
    listed = np.take_along_axis(reduced, candidates, axis=1)
    mean = listed.mean(where=np.isfinite(listed))
    return float(max(2 * mean / candidates.shape[1], board.spread[0] / len(reduced) / 10))
