"""Lower bounds on the cost of a `Program`'s candidates, in whole numbers that anyone can check."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from knightboard.graphs.placements.attacks import Attacks, Ints, Sparse
from knightboard.graphs.placements.program import Program

Floats = NDArray[np.float64]
_ROOM = 2.0**60


def partition_bound(program: Program, parts: Ints) -> int:
    """If each part is a clique, it gives at most its best candidate."""
    best = np.zeros(parts.max(initial=0) + 1, np.int64)
    np.minimum.at(best, parts, program.cost)
    return int(best.sum())


def clique_partition(program: Program, attacks: Attacks) -> Ints:
    """For a packing, each candidate's part in the best partition into parallel lines or blocks."""
    squares = program.squares.indices[program.squares.indptr[:-1]]
    choices = [x[squares] for x in (*attacks.lines, *attacks.blocks)] or [np.arange(len(squares))]
    return max(choices, key=lambda parts: partition_bound(program, parts))


class Weights(NamedTuple):
    """A weight for each inequality of `Inequalities`, in units of 1 / `scale`; none is negative."""

    values: NDArray[np.int64]
    scale: int


class Inequalities:
    """A program as `rows @ x >= needs`: its targets, its cliques, and each end of its limits."""

    def __init__(self, program: Program) -> None:
        self.program, sums = program, program.sums
        low, high = program.ranges[:, 0], program.ranges[:, 1]
        has_low, has_high = low > sums.clip(max=0).sum(axis=1), high < sums.clip(0).sum(axis=1)
        limits = csr_array(np.vstack([sums[has_low], -sums[has_high]]))
        self.others: Sparse = vstack([-program.cliques, limits], format="csr", dtype=np.int64)
        units = np.repeat([1, -1], [len(program.targets), program.cliques.shape[0]])
        self.needs = np.concatenate([units, low[has_low], -high[has_high]])

    def exact(self, weights: Floats) -> Weights:
        """Rounded down, as finely as leaves every sum of `bound` within 64 bits."""
        program, targets = self.program, len(self.program.targets)
        covered = abs(program.reach) @ (program.groups @ weights[:targets])
        largest = np.abs(program.cost).sum() + covered.sum() + weights @ np.abs(self.needs)
        largest += (abs(self.others).T @ weights[targets:]).sum()
        if not largest < _ROOM:
            return Weights(np.zeros(len(weights), np.int64), 1)
        scale = 2 ** int(np.log2(_ROOM / max(largest, 2.0**20)))
        return Weights((weights * scale).astype(np.int64), scale)

    def bound(self, weights: Weights) -> int:
        """The weight of what is needed, less whatever a candidate supplies beyond its cost."""
        program, (values, scale) = self.program, weights
        targets = len(program.targets)
        supplied = program.gains(values[:targets]) + self.others.T @ values[targets:]
        total = values @ self.needs + (scale * program.cost - supplied).clip(max=0).sum()
        return -(-int(total) // scale)

    def even_weights(self) -> Floats:
        """One weight on every target: the least that a candidate pays for one."""
        program, weights = self.program, np.zeros(len(self.needs))
        gains = program.gains(np.ones(len(program.targets), np.int64))
        if (pays := (gains > 0) & (program.cost > 0)).any():
            weights[: len(program.targets)] = (program.cost[pays] / gains[pays]).min()
        return weights
