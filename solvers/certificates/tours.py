"""Certificates that there is no tour, the plainest first."""

from collections.abc import Iterator
from itertools import combinations, islice, pairwise

import numpy as np
from scipy.sparse import csgraph

from knightboard.problems.board import open_count
from knightboard.problems.budget import Budget
from knightboard.problems.certificates.proof import Certificate, Ints, Mask
from knightboard.problems.certificates.steps import Arcs, all_moves, can_list
from knightboard.problems.certificates.tours import all_steps, fixed, fixed_ends
from knightboard.problems.tours.problem import Tour
from knightboard.solvers.certificates import sparse
from knightboard.solvers.certificates.cuts import core_of, small_cuts
from knightboard.solvers.certificates.writing import bit_rows, lists, number_rows

_WORK = 5_000_000  # squares, times the cuts or clues that are tried
_MOST_TRIED = 50


def candidates(problem: Tour, bound: float | None, budget: Budget) -> Iterator[Certificate]:
    shape, is_open = problem.board.shape, problem.board.costs.ravel() > 0
    yield {"type": "clash"}
    steps = all_steps(problem) if can_list(problem) else None
    if steps:
        yield _cut(steps, is_open, np.zeros(0, np.int64))
    yield {"type": "colouring", "colours": bit_rows(sparse.chequerboard(shape), shape)}
    if not steps:
        return
    if (colour := sparse.two_colours(all_moves(problem), shape)) is not None:
        yield {"type": "colouring", "colours": bit_rows(colour, shape)}
    yield from _degrees(problem, steps, budget)
    yield from _distances(problem, steps, budget)
    for squares in islice(_cuts(problem, steps, budget), min(_WORK // len(is_open), _MOST_TRIED)):
        yield _cut(steps, is_open, squares)
    for squares in small_cuts(steps, is_open, problem.closed, fixed_ends(problem), budget.check):
        yield _cut(steps, is_open, squares)


def _cut(steps: Arcs, is_open: Mask, squares: Ints) -> Certificate:
    is_left = is_open.copy()
    is_left[squares] = False
    parts = sorted(lists(sparse.components(steps, is_left)), key=len)
    return {"type": "cut", "squares": squares.tolist(), "parts": parts[:-1]}


def _degrees(problem: Tour, steps: Arcs, budget: Budget) -> Iterator[Certificate]:
    """Squares with few moves ask first, so that the set is small."""
    is_open, ends = problem.board.costs.ravel() > 0, fixed_ends(problem)
    room = np.full(len(is_open), 2)
    room[ends] = 1
    one = np.ones_like(room)
    ways = [("both", sparse.both_ways(steps), room, 0 if problem.closed else 2 - len(ends))]
    if problem.barrier == "long-first":
        ways += [
            ("out", steps, one, not problem.closed),
            ("in", steps[::-1], one, not problem.closed),
        ]
    for way, arcs, needs, excused in ways:
        asking = sparse.Neighbours(arcs, needs, budget.check)
        waves = [is_open & (asking.degrees() <= most) for most in (0, 1, 2, 3)]
        for label, short in asking.in_waves([*waves, is_open]):
            if short.sum() > excused:
                order = np.argsort(np.bincount(label[label >= 0]), kind="stable")
                enough = order[: np.searchsorted(short[order].cumsum(), excused + 1) + 1]
                squares = np.flatnonzero(np.isin(label, enough)).tolist()
                yield {"type": "degrees", "squares": squares, "steps": way}


def _distances(problem: Tour, steps: Arcs, budget: Budget) -> Iterator[Certificate]:
    pins, size = fixed(problem), problem.board.costs.size
    graph = sparse.matrix(steps, size).astype(float)
    for (n, x), (m, y) in islice(pairwise(pins + pins[:1] * problem.closed), _WORK // size):
        budget.check()
        gap = (m - n) % open_count(problem.board)
        far = np.minimum(csgraph.dijkstra(graph, indices=x, limit=gap), gap + 1).astype(np.int64)
        if far[y] > gap:
            yield {"type": "distance", "potentials": number_rows(far, problem.board.shape)}


def _cuts(problem: Tour, steps: Arcs, budget: Budget) -> Iterator[Ints]:
    """The ends, the squares that parts of the board hang on, and the neighbours of tight sets."""
    is_open, ends = problem.board.costs.ravel() > 0, np.unique(np.array(fixed_ends(problem), int))
    core, (tails, heads) = core_of(steps, len(is_open)), sparse.both_ways(steps)
    hinges = np.unique(tails[core[tails] & ~core[heads]])
    likely = [*ends, *np.setdiff1d(hinges, ends)]
    for count in (1, 2, 3):
        yield from map(np.array, islice(combinations(likely, count), 10))
    yield hinges
    # Squares that have just as many neighbours as they are many are cut off by those neighbours.
    asking = sparse.Neighbours(sparse.both_ways(steps), np.ones(len(is_open), int), budget.check)
    asking.ask(is_open)
    tails, heads = asking.rivals()
    label = sparse.components((tails, heads), is_open, "strong")
    for tight in np.setdiff1d(label[is_open], label[tails[label[tails] != label[heads]]]):
        yield np.unique(asking.arcs[1][label[asking.arcs[0]] == tight])
