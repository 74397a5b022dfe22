"""The routes that repeat no square, divided into cases that are plain directed graphs.

A case says which teleports are crossed, and which way, and in which class of squares each end lies.
Two more vertices follow the squares: the source leads to every first square of the case, and every
last square leads to the sink.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from knightboard.problems.certificates.proof import Ints, Mask
from knightboard.problems.certificates.steps import Arcs, all_moves, earnings, pairs
from knightboard.problems.routes.problem import LongestPath, measure
from knightboard.support.errors import InputError

MOST_CASES, MOST_REGIONS = 2000, 100
MOST_ARCS = 200_000_000  # in all the cases together
SOURCE, SINK = -2, -1  # as places in an array of vertices


class Case(NamedTuple):
    arcs: Arcs  # without the crossings
    crossings: Arcs
    weight: Ints  # what a move onto each vertex earns
    is_alive: Mask
    is_terminal: Mask  # the source, the sink and the crossed teleports: one arc each, no less
    colour: Mask | None  # every arc changes it
    counts_moves: bool

    def steps(self) -> Arcs:
        (tails, heads), (near, far) = self.arcs, self.crossings
        return np.append(tails, near), np.append(heads, far)

    def without(self, gone: Mask) -> "Case":
        is_kept = ~(gone[self.arcs[0]] | gone[self.arcs[1]])
        arcs = self.arcs[0][is_kept], self.arcs[1][is_kept]
        return self._replace(arcs=arcs, is_alive=self.is_alive & ~gone)


class Cases:
    """Every route is in one of these.

    The squares are classed by `colour` and by `region`, and a forced teleport is its own class.
    """

    def __init__(self, problem: LongestPath, colour: Mask | None, region: Ints) -> None:
        self._problem, self._colour, self._pairs = problem, colour, pairs(problem)
        self._weight = np.append(earnings(problem), [0, 0])
        squares = np.flatnonzero(self._weight)
        sort = 2 * region + (0 if colour is None else colour)
        if problem.teleport == "forced":
            sort[self._pairs.ravel()] = 2 * len(sort) + np.arange(self._pairs.size)
        if 3 ** len(self._pairs) > MOST_CASES:
            raise InputError("the teleports make too many cases")
        self._ends = [
            [squares[sort[squares] == x] for x in np.unique(sort[squares])]
            if end == "any"
            else [np.array([end[0] * problem.board.shape[1] + end[1]])]
            for end in (problem.start, problem.end)
        ]
        self.count = 3 ** len(self._pairs) * len(self._ends[0]) * len(self._ends[1])
        self._moves = all_moves(problem)
        if self.count > min(MOST_CASES, MOST_ARCS // (len(self._moves[0]) + len(sort))):
            raise InputError("the teleports and the free ends make too many cases")
        if colour is not None and (colour[self._moves[0]] == colour[self._moves[1]]).any():
            raise InputError("some move does not change colour")

    def __iter__(self) -> Iterator[Case]:
        """For each pair: not crossed, crossed from the first, from the second. Then the ends."""
        ways: list[Any] = [([], [(a, b)], [(b, a)]) for a, b in self._pairs.tolist()]
        for *crossed, firsts, lasts in product(*ways, *self._ends):
            near, far = np.array([x for way in crossed for x in way], np.int64).reshape(-1, 2).T
            yield self._case(near, far, firsts, lasts)

    def _case(self, near: Ints, far: Ints, firsts: Ints, lasts: Ints) -> Case:
        size = len(self._weight)
        source, sink = size + SOURCE, size + SINK
        may_leave, may_enter, is_terminal = np.ones((3, size), bool)
        if self._problem.teleport == "forced":
            # A piece moves on from a teleport only if it started there, or has crossed to it.
            may_leave[np.setdiff1d(self._pairs, [*far, *firsts[:1]])] = False
        may_leave[near] = may_enter[far] = False
        tails, heads = self._moves
        is_kept = may_leave[tails] & may_enter[heads]
        starts, ends = firsts[may_enter[firsts]], np.setdiff1d(lasts, near)
        arcs = (
            np.concatenate([tails[is_kept], np.full(len(starts), source), ends]),
            np.concatenate([heads[is_kept], starts, np.full(len(ends), sink)]),
        )
        is_terminal[np.delete(np.arange(size), [source, sink, *near, *far])] = False
        colour = self._colour
        if colour is not None:
            colour = np.append(colour, ~colour[[firsts[0], lasts[0]]])
        is_alive, counts_moves = is_terminal | (self._weight > 0), measure(self._problem) == "moves"
        return Case(arcs, (near, far), self._weight, is_alive, is_terminal, colour, counts_moves)
