"""Shrinking a set of conditions that has no solution. Every step rests on a proof."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from knightboard.problems.terms.conditions import Setting
from knightboard.solvers.explaining.oracle import Oracle, Subset

_FEW = 8  # conditions, which it is quicker to try one by one than to build a model for


class Conflict(NamedTuple):
    kept: Subset  # proved infeasible
    given: Subset  # the supports in it that cannot be dropped to any purpose
    is_minimal: bool


def shrink(oracle: Oracle, subset: Subset) -> Iterator[Subset]:
    """Ever smaller infeasible subsets, in which each condition means what it did.

    It drops blocks of conditions, and halves a block that cannot go, so k conditions out of n
    take about 2k log(n / k) questions. Once several blocks have stayed, the conflict is probably
    large, and CP-SAT's assumptions are asked for a core.
    """
    blocks, stayed = [sorted(subset)], 0
    while blocks:
        block = [x for x in blocks.pop() if x in subset]
        rest = subset.difference(block)
        rest |= oracle.supports(rest) & subset
        if rest != subset and oracle.is_feasible(rest) is False:
            freed = sorted(oracle.supports(subset) & rest - oracle.supports(rest))
            blocks = [[x] for x in freed] + blocks
            yield (subset := rest)
            continue
        if len(block) > 1:
            blocks += [block[: len(block) // 2], block[len(block) // 2 :]]
        if (stayed := stayed + 1) == _FEW and len(subset) > _FEW:
            yield (subset := oracle.core(subset))


def around(oracle: Oracle, culprit: int, conflict: Subset) -> Subset:
    """A smaller conflict, if there is one among the conditions nearest to one that is in them all.

    Nearest is tried in two senses: on the board, and in the order given, which is a tour's own.
    """
    squares = {
        at: x.square
        for at, x in enumerate(oracle.conditions)
        if isinstance(x, Setting) and x.square
    }
    orders = [sorted(oracle.every, key=lambda at: abs(at - culprit))]
    if culprit in squares:
        orders.append(sorted(squares, key=lambda at: math.dist(squares[at], squares[culprit])))
    size = _FEW
    while size < len(conflict):
        for order in orders:
            near = frozenset(order[:size])
            if oracle.is_feasible(near := near | oracle.supports(near)) is False:
                return near
        size *= 2
    return conflict


def judged(oracle: Oracle, subset: Subset) -> Conflict:
    """What is known already of the spare conditions in an infeasible subset."""
    given = frozenset(
        x for x in oracle.supports(subset) & subset if oracle.known(subset - {x}) is False
    )
    return Conflict(subset, given, all(oracle.known(subset - {x}) for x in sorted(subset - given)))


def without_idle_supports(oracle: Oracle, subset: Subset) -> Subset:
    """A support goes if the rest is as much a conflict without it, with nothing spare.

    Otherwise it stays: on an open tour of 6x6, `moves == 36` is a conflict all by itself, but not
    the one that a closed tour has.
    """
    for support in sorted(oracle.supports(subset) & subset):
        rest = subset - {support}
        if oracle.is_feasible(rest) is False and oracle.proof(rest) is not None:
            others = sorted(rest - oracle.supports(rest))
            if all(oracle.is_feasible(rest - {x}) for x in others):
                return without_idle_supports(oracle, rest)
    return subset
