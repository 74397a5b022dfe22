"""The prices of the best cycle cover of a case, by the primal-dual (Hungarian) method."""

import numpy as np
from scipy.sparse import csgraph, csr_array

from knightboard.problems.certificates.cases import SINK, SOURCE, Case
from knightboard.problems.certificates.proof import Ints
from knightboard.solvers.certificates import sparse

_MOST_WORK = 30_000_000  # arcs, times rounds


def cover_prices(case: Case, check_clock: sparse.Clock) -> Ints | None:
    """Each vertex takes a successor: itself if it is skipped, and the source if it is the sink.

    Invariant: no arc earns more than the gain of its tail and the price of its head together.
    """
    size, total = len(case.weight), int(case.weight.sum())
    source, skips = size + SOURCE, np.flatnonzero(~case.is_terminal)
    tails, heads = sparse.arcs_of(sparse.matrix(case.arcs, size))
    earned = case.weight[heads] * (tails != source)
    tails = np.concatenate([tails, case.crossings[0], skips, [size + SINK]])
    heads = np.concatenate([heads, case.crossings[1], skips, [source]])
    earned = np.append(earned, np.zeros(len(tails) - len(earned), np.int64))
    gain, price = np.zeros(size, np.int64), case.weight.copy()
    for _ in range(_MOST_WORK // len(tails) + 5):
        slack = gain[tails] + price[heads] - earned
        tight = tails[slack == 0], heads[slack == 0]
        asking = sparse.Neighbours(tight, np.ones(size, np.int64), check_clock)
        asking.ask(np.ones(size, bool))
        successor = asking.successors()
        if not len(free := np.flatnonzero(successor < 0)):
            break
        # An alternating path runs from a tail to a head, and on from the tail that holds it.
        taken = np.flatnonzero(successor >= 0)
        ends = np.append(tails, size + successor[taken]), np.append(size + heads, taken)
        lengths = np.append(slack, np.zeros(len(taken)))
        paths = csr_array((lengths, tuple(x.astype(np.int32) for x in ends)), (2 * size, 2 * size))
        far = csgraph.dijkstra(paths, indices=free, min_only=True)
        is_reached = np.isfinite(far)
        if not is_reached[size + np.setdiff1d(np.arange(size), successor)].all():
            # There is no cover. Prices that are far enough apart bring the bound below 0.
            stranded = np.setdiff1d(size + np.arange(size), size + successor[taken])
            stranded = stranded[~is_reached[stranded]]
            behind = sparse.reached((ends[1], ends[0]), 2 * size, stranded)
            return price - behind[size:] * (sum(gain.tolist()) + sum(price.tolist()) + total + 1)
        far = np.where(is_reached, far, far[is_reached].max()).astype(np.int64)
        gain, price = gain + far[:size], price - far[size:]
        check_clock()
    return price
