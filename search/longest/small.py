"""Branch and bound for the longest route in plain Python, on sets of squares held as bits.

It settles most small boards in less time than it takes to load the compiled solvers.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from knightboard.graphs.circuits.move_lists import NO_ROUTE, Moves, board_moves, end_squares
from knightboard.graphs.grid import move_grid
from knightboard.problems.budget import Run
from knightboard.problems.results import Answer
from knightboard.problems.routes.problem import LongestPath, measure

_EFFORT = 3000  # moves tried before it gives up


class _GaveUp(Exception):
    pass


def solve(problem: LongestPath, run: Run) -> Answer | None:
    """A proved answer, or None if that takes too long."""
    moves = board_moves(problem, by_cost=measure(problem) == "cost")
    squares = np.flatnonzero(moves.weight)
    starts, ends = (np.flatnonzero(mask[squares]).tolist() for mask in end_squares(problem))
    search = _Search(moves, squares.tolist(), ends, run)
    try:
        for start in sorted(starts, key=lambda start: search.onward[start].bit_count()):
            search.extend([start], (1 << len(squares)) - 1 - (1 << start), 0, landed=False)
    except _GaveUp:
        return None
    stats = {"expanded": search.expanded}
    if search.value < 0:
        return Answer(status="infeasible", reason=NO_ROUTE, stats=stats)
    run.note(search.value, search.value)
    route = move_grid(problem).squares(squares[search.route])
    return Answer(route, status="optimal", bound=search.value, stats=stats)


def _members(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


class _Search:
    """Open squares are numbered from 0 here."""

    def __init__(self, moves: Moves, squares: list[int], ends: list[int], run: Run) -> None:
        number = {square: at for at, square in enumerate(squares)}
        first, to = moves.arcs.first.tolist(), moves.arcs.to.tolist()
        self.onward = [sum(1 << number[b] for b in to[first[a] : first[a + 1]]) for a in squares]
        self.weight: list[int] = moves.weight[squares].tolist()
        pair = [number[square] for square in moves.teleports or ()]
        self.twin = dict(zip(pair, pair[::-1], strict=True))
        self.ends = sum(1 << end for end in ends)
        self.forced, self.budget = moves.forced, run.budget
        self.value, self.expanded = -1, 0
        self.route: list[int] = []

    def extend(self, route: list[int], free: int, value: int, *, landed: bool) -> None:
        here = route[-1]
        self.expanded += 1
        if self.ends >> here & 1 and value > self.value:
            self.value, self.route = value, route
        if self.expanded > _EFFORT or self.budget.expired():
            raise _GaveUp
        ceiling = value + self._still_to_gain(here, free)
        twin = self.twin.get(here)
        if twin is not None and free >> twin & 1 and ceiling > self.value:
            self.extend([*route, twin], free ^ 1 << twin, value, landed=False)
        if twin is not None and landed and self.forced:
            return
        for square in sorted(_members(self.onward[here] & free), key=lambda s: self._rank(s, free)):
            if ceiling > self.value:
                gain = self.weight[square]
                self.extend([*route, square], free ^ 1 << square, value + gain, landed=True)

    def _rank(self, square: int, free: int) -> tuple[bool, int]:
        """Warnsdorff's order, but with the squares next to a fixed end last."""
        beside_end = self.ends.bit_count() == 1 and bool(self.onward[square] & self.ends)
        return beside_end, (self.onward[square] & free).bit_count()

    def _still_to_gain(self, here: int, free: int) -> float:
        """The weight within reach, less the squares that alternating colours leave over."""
        sides, ring, side, alternates = [1 << here, 0], 1 << here, 0, True
        while ring:
            reached = 0
            for square in _members(ring):
                reached |= self.onward[square]
                if square in self.twin:
                    reached |= 1 << self.twin[square]
            reached &= free
            alternates &= not reached & sides[side]
            side ^= 1
            ring = reached & ~(sides[0] | sides[1])
            sides[side] |= ring
        even, odd = (
            sorted((self.weight[square] for square in _members(bits & free)), reverse=True)
            for bits in sides
        )
        best = -np.inf
        for last in (0, 1):  # the end's side; the next square is on side 1
            if sides[last] & free & self.ends:
                pairs = min(len(even), len(odd) - last) if alternates else len(even) + len(odd)
                best = max(best, sum(even[:pairs]) + sum(odd[: pairs + last]))
        return best
