"""Weights that nearly solve the dual of a `Program`'s linear relaxation.

The primal-dual method of Chambolle and Pock needs only products with the rows. So it works on
lines as they are, and can stop at any step. Its floats prove nothing: `Inequalities.bound` does.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse import diags_array

from knightboard.graphs.placements.bounds import Floats, Inequalities, Weights

_FIRST_ROUND = 25


def dual_weights(system: Inequalities, steps: int, stop: Callable[[], bool]) -> Iterator[Weights]:
    """Weights after each of ever longer rounds, which mostly give ever better bounds."""
    program, targets = system.program, len(system.program.targets)
    unit = max(float(np.abs(program.cost).mean()), 1e-9)
    sizes = abs(system.others).sum(axis=1) / np.diff(system.others.indptr).clip(1)
    shrink = np.append(np.ones(targets), 1 / sizes.clip(1))
    others = (diags_array(shrink[targets:]) @ system.others).tocsr()
    reach, groups = program.reach.astype(float), program.groups.astype(float)
    others_t, reach_t, groups_t = others.T, reach.T, groups.T
    cost, needs = program.cost / unit, system.needs * shrink

    x, y = np.zeros(len(cost)), system.even_weights() / unit
    x_step = 1 / (reach @ (groups @ np.ones(targets)) + abs(others).sum(axis=0)).clip(1)
    y_step = 1 / np.append(groups_t @ (reach_t @ (x + 1)), abs(others).sum(axis=1)).clip(1)

    def reduced(y: Floats) -> Floats:
        return np.asarray(cost - reach @ (groups @ y[:targets]) - others_t @ y[targets:])

    def value(y: Floats) -> float:
        return float(y @ needs + reduced(y).clip(max=0).sum())

    length = _FIRST_ROUND
    while steps > 0 and not stop():
        x_sum, y_sum, done = np.zeros_like(x), np.zeros_like(y), 0
        while not done or (done < min(length, steps) and not stop()):
            before, x = x, (x - x_step * reduced(y)).clip(0, 1)
            ahead = 2 * x - before
            met = np.append(groups_t @ (reach_t @ ahead), others @ ahead)
            y = np.maximum(y + y_step * (needs - met), 0)
            x_sum += x
            y_sum += y
            done += 1
        if value(y_sum / done) > value(y):  # the steps circle the optimum, so their mean is nearer
            x, y = x_sum / done, y_sum / done
        yield system.exact(y * shrink * unit)
        steps, length = steps - done, length * 3 // 2
