"""Tours to complete from random clues."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from knightboard.graphs.grid import move_grid
from knightboard.problems.base import Problem
from knightboard.problems.board import open_count
from knightboard.problems.squares import Square
from knightboard.problems.tours.problem import Tour
from knightboard.support.errors import InputError
from knightboard.support.values import whole

MAX_CLUED_SQUARES = 2500

_BITES_PER_SQUARE, _MOST_BITES = 30, 20_000


def clued_tour(
    empty: Problem, random: Random, find: Callable[[Problem, int], Sequence[Square]], clues: Any
) -> Tour:
    """The move numbers of some random squares of a random tour. `find` gives any, from a seed."""
    if not isinstance(empty, Tour):
        raise InputError(f"this generator is for tours, not for {empty.kind}")
    if empty.clues:
        raise InputError("this generator draws the clues; drop the setting `clues`")
    squares = whole(open_count(empty.board), "the number of squares", 1, MAX_CLUED_SQUARES)
    shown = random.sample(range(squares), whole(clues, "clues", 0, squares))
    tour = _mixed(empty, list(find(empty, random.getrandbits(32))), random)
    return replace(empty, clues=tuple((tour[at], at + 1) for at in shown))


def _mixed(problem: Tour, tour: list[Square], random: Random) -> list[Square]:
    """Another tour, without the habits of the solver that found this one.

    In a backbite move, an end steps onto the tour, and the part beyond that square turns round.
    The board is empty, so every move can be made both ways.
    """
    grid = move_grid(problem)
    near = {square: sorted(map(grid.square, grid.moves(grid.index(square)))) for square in tour}
    start, end, path = problem.start, problem.end, tour[:]
    for _ in range(min(_BITES_PER_SQUARE * len(path), _MOST_BITES) if len(path) > 2 else 0):
        at_head = not start and (bool(end) or random.random() < 0.5)
        if at_head:
            at = path.index(random.choice(near[path[0]]))
            path[:at] = path[:at][::-1]
        else:
            at = path.index(random.choice(near[path[-1]])) + 1
            path[at:] = path[at:][::-1]
        if end in (None, path[-1]) and (not problem.closed or path[0] in near[path[-1]]):
            tour = path[:]
    return tour
