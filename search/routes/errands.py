"""Waypoints as errands, and the best order in which to run them (Held and Karp; Bellman).

An errand is a list of squares to take in order; a waypoint in any order is a list of one. Each
counts its progress in a few bits of a word. The low bits of the first word are the *stage*: the
errands that the ordering knows, which are all of them unless its table would be too large.
"""

import numpy as np

from knightboard.graphs.shortest.slices import Ints
from knightboard.graphs.shortest.steps import Steps
from knightboard.graphs.shortest.sweep import FAR
from knightboard.kernels.integers import int64, uint64
from knightboard.kernels.jit import kernel

WORD, SHIFT, MASK, FIRST, LENGTH = range(5)  # the columns of an errand
SQUARE, POINT, OTHER_POINT = range(3)  # of a stop; on a teleport it has two points, else one twice
WORD_BITS = 62
MAX_TABLE = 2**22  # stages times points: 17 waypoints in any order


class Errands:
    """`points` are the nodes between which distances are needed: the start, then the stops."""

    def __init__(self, steps: Steps, lists: list[list[int]], start: int) -> None:
        rows, stops, points = list[tuple[int, ...]](), list[tuple[int, ...]](), {steps.start: 0}
        self.known = self.stage_bits = self.first_stage = word = shift = 0
        for squares in lists:
            bits = len(squares).bit_length()
            nodes = [node for square in squares for node in steps.nodes_on(square)]
            if self.known == len(rows) and len({*points, *nodes}) << shift + bits <= MAX_TABLE:
                self.known, self.stage_bits = self.known + 1, shift + bits
                self.first_stage += (squares[0] == start) << shift
                for node in nodes:
                    points.setdefault(node, len(points))
            if shift + bits > WORD_BITS:
                word, shift = word + 1, 0
            rows.append((word, shift, 2**bits - 1, len(stops), len(squares)))
            shift += bits
            for square in squares:
                first, *_, last = [points.get(x, 0) for x in steps.nodes_on(square) * 2]
                stops.append((square, first, last))
        self.table = np.array(rows, np.int64).reshape(-1, 5)
        self.stops = np.array(stops, np.int64).reshape(-1, 3)
        self.points = np.array(list(points), np.int64)
        self.words = word + 1
        self.returns_to_start = any(steps.start in squares for squares in lists[: self.known])

    @property
    def are_all_known(self) -> bool:
        return self.known == len(self.table)

    def plan(self, into: Ints, rest: Ints) -> None:
        """Fill `rest[stage, point]` with the least weight that is left from there.

        `into[b, a]` is the distance from point a to point b, and its last row that to the end.
        """
        _plan(self.table[: self.known], self.stops, into, rest)

    def order(self, into: Ints, rest: Ints) -> list[int]:
        """The nodes of the best plan, from the start to the last stop."""
        stage, order = self.first_stage, [0]
        table, stops = self.table[: self.known].tolist(), self.stops.tolist()
        while choices := [
            (into[point, order[-1]] + rest[stage + (1 << shift), point], point, shift)
            for _, shift, mask, first, length in table
            if (done := stage >> shift & mask) < length
            for point in stops[first + done][POINT:]
        ]:
            _, point, shift = min(choices)
            stage += 1 << shift
            order.append(point)
        return list(self.points[order].tolist())


@kernel
def _plan(table: Ints, stops: Ints, into: Ints, rest: Ints) -> None:
    """A stage leads only to higher ones, so they are filled from the top."""
    points = rest.shape[1]
    for stage in range(len(rest) - 1, -1, -1):
        for point in range(points):
            rest[stage, point] = FAR
        is_done = True
        for errand in range(len(table)):
            done = stage >> table[errand, SHIFT] & table[errand, MASK]
            if done < table[errand, LENGTH]:
                is_done, after = False, stage + (1 << table[errand, SHIFT])
                one = stops[table[errand, FIRST] + done, POINT]
                other = stops[table[errand, FIRST] + done, OTHER_POINT]
                _lower(rest, stage, into, one, rest[after, one])
                if other != one:
                    _lower(rest, stage, into, other, rest[after, other])
        if is_done:
            _lower(rest, stage, into, points, int64(0))


def _lower(rest: Ints, stage: int, into: Ints, goal: int, beyond: int) -> None:
    for point in range(rest.shape[1]):
        way = into[uint64(goal), uint64(point)] + beyond
        rest[uint64(stage), uint64(point)] = min(rest[uint64(stage), uint64(point)], way)
