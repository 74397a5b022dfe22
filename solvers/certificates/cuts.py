"""Squares whose removal may cut a board into too many parts for a tour."""

from collections.abc import Iterator
from itertools import chain, combinations, islice

import numpy as np

from knightboard.graphs.circuits.pruning import in_block
from knightboard.graphs.circuits.split_graph import SplitGraph
from knightboard.kernels.jit import interpreted
from knightboard.problems.certificates.proof import Ints, Mask
from knightboard.problems.certificates.steps import Arcs
from knightboard.solvers.certificates import sparse

_WORK = 400_000  # squares, times the small cuts that are tried


def between(arcs: Arcs, size: int, start: int, end: int) -> Mask:
    """The vertices on some path from `start` to `end` that repeats none, in any direction."""
    number = 2 * np.arange(1, size + 1)
    number[[end, start]] = 0, 1  # the depot's stubs
    graph = sparse.matrix(sparse.both_ways((number[arcs[0]], number[arcs[1]])), 2 * size + 2)
    unsplit = (np.arange(size + 1) > 0).astype(np.int32)
    lists = graph.indptr.astype(np.int32), graph.indices.astype(np.int32)
    with interpreted(len(arcs[0]) <= sparse.INTERPRETED_ARCS):
        return in_block(SplitGraph(*lists, unsplit, np.zeros(0, np.int64)))[number >> 1]


def core_of(steps: Arcs, size: int) -> Mask:
    """The block around the busiest step. The rest of its island hangs on it by single squares."""
    tails, heads = sparse.both_ways(steps)
    if not len(tails):
        return np.zeros(size, bool)
    degree = np.bincount(tails, minlength=size)
    busiest = np.minimum(degree[tails], degree[heads]).argmax()
    arcs = np.append(tails, [size, heads[busiest]]), np.append(heads, [tails[busiest], size + 1])
    return between(arcs, size + 2, size, size + 1)[:size]


def small_cuts(
    steps: Arcs, is_open: Mask, closed: bool, ends: list[int], check_clock: sparse.Clock
) -> Iterator[Ints]:
    """On a small board, the sets of up to four squares that leave too many parts."""
    squares = np.flatnonzero(is_open)
    if len(squares) ** 2 > _WORK:
        return
    bit, near = {x: 1 << at for at, x in enumerate(squares.tolist())}, [0] * len(squares)
    for tail, head in zip(*(x.tolist() for x in sparse.both_ways(steps)), strict=True):
        near[bit[tail].bit_length() - 1] |= bit[head]
    sets = chain.from_iterable(combinations(bit, count) for count in (1, 2, 3, 4))
    for cut in islice(sets, _WORK // len(squares)):
        check_clock()
        parts = _parts(near, (1 << len(squares)) - 1 - sum(bit[x] for x in cut))
        shared = len(ends) == 2 and any(x & bit[ends[0]] and x & bit[ends[1]] for x in parts)
        if len(parts) + shared > len(cut) + (not closed) - sum(end in cut for end in ends):
            yield np.array(cut)


def _parts(near: list[int], left: int) -> list[int]:
    """The connected parts of a set of bits."""
    parts = []
    while left:
        before, waiting = left, left & -left
        left ^= waiting
        while waiting and left:
            at = waiting.bit_length() - 1
            waiting ^= 1 << at | near[at] & left
            left &= ~near[at]
        parts.append(before ^ left)
    return parts
