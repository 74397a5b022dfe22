"""Held and Karp's bound on the weight of an order, and the legs that it rules out.

An order is a spanning tree with one leg at each end and two at every other point. Tolls on the
points change all orders alike, so the lightest tree under any tolls gives a bound.
"""

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.shortest.slices import Ints
from knightboard.graphs.shortest.sweep import FAR
from knightboard.kernels.jit import kernel
from knightboard.problems.budget import Budget

_STEPS, _PATIENCE = 2000, 25


def tree_bound(weights: Ints, known: int, budget: Budget) -> tuple[int, NDArray[np.bool_]]:
    """A bound up to `known`, and the legs that an order of less weight than `known` may use."""
    points = len(weights)
    scale = max(2**40 // (int(weights.max()) + 1) // points, 1)  # tolls are whole numbers too
    lighter = np.minimum(weights, weights.T) * scale
    wanted = np.full(points, 2)
    wanted[[0, -1]] = 1
    tolls, best_tolls, joined, parent, key = np.zeros((5, points), np.int64)
    best, pace, idle, heading = 0, 1.0, 0, np.zeros(points)
    for _ in range(_STEPS):
        total = _span(lighter, tolls, joined, parent, key) - int(tolls @ wanted)
        excess = np.bincount(parent[1:], minlength=points) + 1 - wanted
        excess[0] -= 1
        if total > best:
            best, best_tolls, idle = total, tolls.copy(), 0
        elif (idle := idle + 1) == _PATIENCE:
            pace, idle = pace / 2, 0
        if best > (known - 1) * scale or pace < 1e-3 or not excess.any() or budget.expired():
            break
        heading = 0.6 * excess + 0.4 * heading
        gap = min(known * scale - total, best + scale)  # `known` may stand for no order at all
        tolls += (heading * (pace * gap / (excess @ excess))).astype(np.int64)
    best = _span(lighter, best_tolls, joined, parent, key) - int(best_tolls @ wanted)
    heaviest = np.full((points, points), -FAR)  # on the tree's way between two points
    for at, point in enumerate(joined[1:], 1):
        ways = np.maximum(heaviest[parent[point], joined[:at]], key[point])
        heaviest[point, joined[:at]] = heaviest[joined[:at], point] = ways
    extra = weights * scale + best_tolls + best_tolls[:, None] - heaviest
    return min(-(-best // scale), known), best + extra <= (known - 1) * scale


@kernel
def _span(weights: Ints, tolls: Ints, joined: Ints, parent: Ints, key: Ints) -> int:
    """Prim's tree from point 0, and its weight. `joined` gets the points as they join it."""
    total = 0
    for point in range(len(joined)):
        joined[point], key[point] = point, FAR
    for size in range(1, len(joined)):
        newest, nearest = joined[size - 1], size
        for at in range(size, len(joined)):
            point = joined[at]
            weight = weights[newest, point] + tolls[newest] + tolls[point]
            if weight < key[point]:
                key[point], parent[point] = weight, newest
            if key[point] < key[joined[nearest]]:
                nearest = at
        joined[size], joined[nearest] = joined[nearest], joined[size]
        total += key[joined[size]]
    return total
