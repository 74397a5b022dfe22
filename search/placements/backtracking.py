"""Branch and bound on bit sets: take a candidate, or else rule it out.

It branches on the target that the fewest candidates can still cover. What is left costs at least
the sum of each bare target's lowest price, and saves at most one candidate of each clique.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.placements.attacks import Ints
from knightboard.kernels.integers import popcount, trailing_zeros, uint64
from knightboard.kernels.jit import inlined, kernel, sliced
from knightboard.search.placements.incumbent import Incumbent

Bits = NDArray[np.uint64]
Longs = NDArray[np.int64]

Pace = tuple[float, float]  # the work that may go into each solution, and the work on top

_ANY_PACE = math.inf, math.inf
_SLICE = 3_000_000
_WORK_OF_A_NODE = 20  # at the least
_DEPTH, _CEILING, _FOUND, _NODES, _WORK = range(5)
_DEAD, _LEAF = -1, -2


class Tree(NamedTuple):
    cost: Longs  # rising, so that the first candidate of a set saves most
    covers: Bits  # by candidate: its targets
    rivals: Bits  # by candidate: itself, and those that share a clique with it
    sums: Longs
    ranges: Longs
    free: Bits  # by depth: the candidates that are neither taken nor ruled out
    bare: Bits  # by depth
    totals: Longs  # by depth: the sum of each limit, and then the cost
    taken: Longs  # by depth
    spare: Bits  # two sets to work in
    price: NDArray[np.float64]  # by target
    ways: Longs  # by target: how many candidates cover it
    cheapest: Longs  # by target: the one that gives its price
    counts: Longs


def _bits(mask: NDArray[np.bool_]) -> Bits:
    padded = np.pad(mask, ((0, 0), (0, 64 - mask.shape[1] % 64)))
    return np.ascontiguousarray(np.packbits(padded, axis=1, bitorder="little")).view(np.uint64)


class Search:
    """One pass over the solutions of an incumbent's program. It can pause and go on."""

    def __init__(self, best: Incumbent) -> None:
        self._best, program = best, best.program
        self._order = order = np.argsort(program.cost, kind="stable")
        size, targets = len(order), len(program.targets)
        rivals = (program.cliques.T @ program.cliques).toarray() > 0
        self._tree = Tree(
            program.cost[order],
            _bits(program.pairs().toarray()[order] > 0),
            _bits(rivals[order][:, order] | np.eye(size, dtype=bool)),
            np.ascontiguousarray(program.sums[:, order]),
            program.ranges,
            _bits(np.ones((size + 1, size), bool)),
            _bits(np.ones((size + 1, targets), bool)),
            np.zeros((size + 1, len(program.ranges) + 1), np.int64),
            np.zeros(size + 1, np.int64),
            _bits(np.zeros((2, size), bool)),
            np.zeros(targets),
            np.zeros(targets, np.int64),
            np.zeros(targets, np.int64),
            np.zeros(5, np.int64),
        )
        self._counts = self._tree.counts

    @property
    def is_done(self) -> bool:
        return bool(self._counts[_DEPTH] < 0)

    @property
    def found(self) -> int:
        return int(self._counts[_FOUND])

    @property
    def work(self) -> int:
        return int(self._counts[_WORK])

    @property
    def nodes(self) -> int:
        return int(self._counts[_NODES])

    def improve(self, work: float) -> None:
        """Look for better solutions for so much work. If it gets to the end, there are none."""
        best, end = self._best, self.work + work
        steps = best.run.budget.steps
        if not self.nodes:
            steps.begin(self._read)
        while self.work < end and not best.is_over():
            nodes, depth = self.nodes, int(self._counts[_DEPTH])
            until = min(end, self.work + _WORK_OF_A_NODE * steps.allow())
            if (squares := self._slice(best.ceiling, until, False)) is not None:
                best.offer(squares)
            event = "move" if self._counts[_DEPTH] > depth else "undo" if depth else None
            steps.took(self.nodes - nodes, event, self._read)
            if self.is_done:
                best.prove(best.ceiling, "a complete search")
            best.stats["branches"] = self.nodes

    def _read(self) -> tuple[Any, int]:
        taken = self._tree.taken[: max(self._counts[_DEPTH], 0)]
        return self._best.state(self._best.program.placement(self._order[taken]))

    def count(self, pace: Pace = _ANY_PACE) -> None:
        """Count in `found` the solutions that equal a settled incumbent's, while time lasts."""
        while self._keeps_up(pace) and not self._best.run.budget.expired():
            self._slice(self._best.ceiling + 1, math.inf, True)

    def equals(self, pace: Pace = _ANY_PACE) -> Iterator[Ints]:
        """List them. They are all there only if it then `is_done`."""
        while self._keeps_up(pace):
            self._best.run.budget.check()
            if (squares := self._slice(self._best.ceiling + 1, math.inf, False)) is not None:
                yield squares

    def _keeps_up(self, pace: Pace) -> bool:
        return not self.is_done and self.work < pace[0] * (self.found + 1) + pace[1]

    def _slice(self, ceiling: int, end: float, only_counts: bool) -> Ints | None:
        """Go on for a moment, or to the next solution whose total is below `ceiling`."""
        program = self._best.program
        self._counts[_CEILING] = ceiling - program.constant
        work = math.ceil(min(sliced(_SLICE), end - self.work))
        length = _descend(self._tree, work, only_counts)
        return None if length < 0 else program.placement(self._order[self._tree.taken[:length]])


@kernel
def _descend(tree: Tree, work: int, only_counts: bool) -> int:
    """Returns how many of `tree.taken` make a solution, or -1 if it has paused or ended."""
    counts, limits = tree.counts, len(tree.ranges)
    end = counts[_WORK] + work
    while counts[_DEPTH] >= 0 and counts[_WORK] < end:
        depth = counts[_DEPTH]
        counts[_NODES] += 1
        counts[_WORK] += _WORK_OF_A_NODE
        chosen = _branch(tree, depth) if _can_meet_limits(tree, depth) else _DEAD
        if chosen < 0:
            counts[_DEPTH] -= 1
            counts[_FOUND] += chosen == _LEAF
            if chosen == _LEAF and not only_counts:
                return depth
            continue
        tree.taken[depth] = chosen
        tree.free[depth, chosen >> 6] &= ~uint64(uint64(1) << uint64(chosen & 63))
        for word in range(tree.free.shape[1]):
            tree.free[depth + 1, word] = tree.free[depth, word] & ~tree.rivals[chosen, word]
        for word in range(tree.bare.shape[1]):
            tree.bare[depth + 1, word] = tree.bare[depth, word] & ~tree.covers[chosen, word]
        for limit in range(limits):
            tree.totals[depth + 1, limit] = tree.totals[depth, limit] + tree.sums[limit, chosen]
        tree.totals[depth + 1, limits] = tree.totals[depth, limits] + tree.cost[chosen]
        counts[_DEPTH] += 1
    return -1


@inlined
def _can_meet_limits(tree: Tree, depth: int) -> bool:
    for limit in range(len(tree.ranges)):
        least = most = tree.totals[depth, limit]
        for word in range(tree.free.shape[1]):
            rest = tree.free[depth, word]
            while rest:
                change = tree.sums[limit, 64 * word + trailing_zeros(rest)]
                least, most = least + min(change, 0), most + max(change, 0)
                rest &= rest - uint64(1)
        tree.counts[_WORK] += len(tree.cost) // 2
        if most < tree.ranges[limit, 0] or least > tree.ranges[limit, 1]:
            return False
        if least == most == tree.ranges[limit, 2]:
            return False
    return True


@inlined
def _most_saved(tree: Tree, depth: int) -> int:
    """Split the free candidates that save into cliques, greedily, and add up the best of each."""
    words, saved = tree.free.shape[1], 0
    for word in range(words):
        tree.spare[0, word] = tree.free[depth, word]
    for word in range(words):
        while tree.spare[0, word]:
            cost = tree.cost[64 * word + trailing_zeros(tree.spare[0, word])]
            if cost >= 0:
                return saved
            saved -= cost
            for k in range(word, words):
                tree.spare[1, k] = tree.spare[0, k]
            for k in range(word, words):
                while tree.spare[1, k]:
                    bit = trailing_zeros(tree.spare[1, k])
                    for j in range(k, words):
                        tree.spare[1, j] &= tree.rivals[64 * k + bit, j]
                    tree.spare[0, k] ^= uint64(1) << uint64(bit)
                    tree.spare[1, k] ^= uint64(1) << uint64(bit)
                    tree.counts[_WORK] += words
    return saved


@inlined
def _branch(tree: Tree, depth: int) -> int:
    """The candidate to branch on, `_LEAF` at a solution, or `_DEAD` if none lies below."""
    slack = tree.counts[_CEILING] - 1 - tree.totals[depth, len(tree.ranges)]
    slack += _most_saved(tree, depth)
    if slack < 0:
        return _DEAD
    for target in range(len(tree.price)):
        tree.price[target], tree.ways[target] = np.inf, 0
    first, words, left, work = _LEAF, tree.bare.shape[1], 0, len(tree.price) // 4
    for k in range(words):
        left += popcount(tree.bare[depth, k])
    for word in range(tree.free.shape[1]):
        rest = tree.free[depth, word]
        while rest:
            candidate = 64 * word + trailing_zeros(rest)
            rest &= rest - uint64(1)
            first = candidate if first < 0 else first
            cost, gain = max(tree.cost[candidate], 0), 0
            for k in range(words):
                gain += popcount(tree.covers[candidate, k] & tree.bare[depth, k])
            work += words
            # One that leaves no slack for another piece must cover all that is left.
            if cost > slack or (gain < left and cost + tree.cost[first] > slack):
                tree.free[depth, word] ^= uint64(1) << uint64(candidate & 63)
                continue
            price, work = cost / max(gain, 1), work + gain
            for k in range(words):
                mine = tree.covers[candidate, k] & tree.bare[depth, k]
                while mine:
                    target = 64 * k + trailing_zeros(mine)
                    mine &= mine - uint64(1)
                    tree.ways[target] += 1
                    if price < tree.price[target]:
                        tree.price[target], tree.cheapest[target] = price, candidate
    tree.counts[_WORK] += work
    if not left:
        return _first_free(tree, depth)
    total, hardest = 0.0, -1
    for k in range(words):
        rest = tree.bare[depth, k]
        while rest:
            target = 64 * k + trailing_zeros(rest)
            rest &= rest - uint64(1)
            total += tree.price[target]
            if hardest < 0 or tree.ways[target] < tree.ways[hardest]:
                hardest = target
    # The margin is far wider than any rounding of the prices.
    return _DEAD if total * (1 - 1e-9) > slack else tree.cheapest[hardest]


@inlined
def _first_free(tree: Tree, depth: int) -> int:
    """With every target covered. If nothing is free, the limits' sums are final."""
    for word in range(tree.free.shape[1]):
        if tree.free[depth, word]:
            return 64 * word + trailing_zeros(tree.free[depth, word])
    return _LEAF if _can_meet_limits(tree, depth) else _DEAD
