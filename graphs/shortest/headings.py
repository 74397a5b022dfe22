"""Distances that pay for turns, by the same sweep over a graph with a plane for each heading.

A node of plane k + 1 was entered with heading k, and goes on that way for nothing. Plane 0 is
entered from any other at the price of a turn, and goes on with every heading.
"""

from collections.abc import Sequence

import numpy as np

from knightboard.graphs.shortest.slices import Ints
from knightboard.graphs.shortest.steps import NO_MOVE, Arcs, Bytes, Steps, arcs_of
from knightboard.graphs.shortest.sweep import NO_FIELD, Sweeper
from knightboard.problems.budget import Budget

MAX_MASK_BYTES = 2**24  # a knight on 780 x 780
_MAX_LINKS = 100_000


def fits(steps: Steps) -> bool:
    planes = _planes(steps)
    links = len(steps.links) + len(steps.extras) * planes
    return 3 * steps.backward.masks.size * planes <= MAX_MASK_BYTES and links <= _MAX_LINKS


def _planes(steps: Steps) -> int:
    return int(steps.headings.max()) + 2


class TurningSweeper(Sweeper):
    """Its arguments and results are in the nodes of `steps`. A path's first move is no turn."""

    def __init__(self, steps: Steps, is_open: Bytes, budget: Budget) -> None:
        self._nodes, self._planes = steps.nodes, _planes(steps)
        super().__init__(_backward(steps), np.tile(is_open, self._planes), budget)
        self._weights, self._field = np.empty((2, self._planes, steps.nodes), np.int64)

    def weigh(self, weights: Ints, turn: int) -> Ints:
        """The weights to give to `distances`. They last until the next call."""
        self._weights[0], self._weights[1:] = turn, weights
        return self._weights.ravel()

    def distances(
        self, weights: Ints, sources: Ints, goals: Sequence[int], field: Ints = NO_FIELD
    ) -> Ints:
        goals = [goal + plane * self._nodes for goal in goals for plane in range(self._planes)]
        found = super().distances(
            weights, sources, goals, self._field.ravel() if len(field) else field
        )
        field[:] = self._field[0, : len(field)]
        return found

    def path(self, source: int) -> Ints:
        nodes = super().path(source)
        return np.append(source, nodes[nodes >= self._nodes] % self._nodes)


def _backward(steps: Steps) -> Arcs:
    """The three groups of bits: back along a plane, back into plane 0, and out of plane 0."""
    entered, nodes, headings = steps.backward.masks, steps.nodes, _planes(steps) - 1
    masks = np.zeros((headings + 1, nodes, 3, entered.shape[1]), np.uint8)
    for k, heading in enumerate(steps.headings.tolist()):
        masks[heading + 1, :, :2, k // 8] |= entered[:, k // 8, None] & (1 << k % 8)
        masks[0, :, 2, k // 8] |= 1 << k % 8
    back, planes = steps.backward.offsets, nodes * (steps.headings + 1)
    arcs = [
        (target + nodes * (k + 1), source + plane, k)
        for source, target, heading in steps.links.tolist()
        for k in (range(headings) if heading == NO_MOVE else [heading])
        for plane in (0, nodes * (k + 1))
    ]
    return arcs_of(
        masks.reshape(len(masks) * nodes, -1),
        np.concatenate([back, back - planes, planes]),
        np.tile(steps.headings, 3),
        np.array(arcs, np.int64).reshape(-1, 3),
    )
