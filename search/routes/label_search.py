"""Running the label kernels: their memory, and the squares and moves that labels track.

`NoRevisit` and `Symmetric` are relaxed to a few tracked squares and moves, and more are tracked
whenever the best route breaks them (decremental state-space relaxation: Righini and Salani).
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from knightboard.graphs.shortest.slices import Ints
from knightboard.graphs.shortest.steps import SPECIAL, Bytes
from knightboard.graphs.shortest.sweep import FAR
from knightboard.problems.budget import OutOfTime
from knightboard.search.routes import label_kernels as kernels
from knightboard.search.routes.errands import SQUARE, WORD_BITS
from knightboard.search.routes.guides import PRICES, Guides
from knightboard.search.routes.label_kernels import (
    BEYOND,
    CEILING,
    COUNT,
    ENDED,
    EXPANDED,
    FULL,
    GOAL,
    HEAP,
    LISTED,
    TOO_LARGE,
)
from knightboard.search.routes.labels import BOUND, COST, NODE, NONE, PARENT, Rules
from knightboard.search.routes.trip import INITIAL, TURN, Trip

MAX_BYTES = 2**30  # of one search's labels
SLICE = 500_000  # of work: a few milliseconds
_FIRST_ROOM = 2**10
_NO_TURNINGS = np.empty((0, 1, 2), np.int64)


class OutOfRoom(OutOfTime):
    """The search has outgrown its memory or its allowance, or its sums a machine word."""

    def __init__(self, limit: str) -> None:
        super().__init__(f"stopped by the limit of {limit}")


class Found(NamedTuple):
    """The best path up to a ceiling, if any. No other costs less than `bound`."""

    path: Ints | None
    bound: int  # FAR if there is none at all


class LabelSearch:
    def __init__(self, trip: Trip, guides: Guides) -> None:
        self.trip, self.guides, self.expanded, self.made = trip, guides, 0, 0
        self.squares: list[int] = []
        self.mirrors: list[tuple[tuple[int, int], tuple[int, int]]] = []
        self.labels: Ints = np.empty((0, 0), np.int64)
        self._heap: Ints = self.labels
        self._rules: Rules | None = None
        self.allowance = np.inf  # slices of work, for all searches together
        self.before_slice: Callable[[], None] = lambda: None  # it may ask for a path's `cost`

    @property
    def rules(self) -> Rules:
        if self._rules is None or len(self._rules.guides) != self.guides.count:
            self._rules = self._lay_out()
        return self._rules

    def track_faults(self, path: Ints) -> bool:
        """Whether a path breaks `NoRevisit` or `Symmetric`. If so, no later search returns it."""
        repeated, missing = self.trip.repeated_squares(path), self.trip.unmatched_moves(path)
        self.track(repeated)
        for move in missing[:1]:  # each doubles the labels, so one at a time
            moves = [move]
            for one in moves:
                for image in self.trip.images(np.array(one)):
                    other = (int(image.min()), int(image.max()))
                    self.mirrors.append((one, other))
                    moves += [other] * (other not in moves)
            self._rules = None
        return bool(repeated or missing)

    def track(self, squares: list[int]) -> None:
        if squares:
            self.squares, self._rules = list(dict.fromkeys(self.squares + squares)), None

    def cost(self, path: Ints) -> int:
        """A path's cost, or FAR if it is no solution."""
        if self.trip.repeated_squares(path) or self.trip.unmatched_moves(path):
            return FAR
        rules = self.rules  # first, since it sets the labels' width
        spare = np.empty_like(self.labels[:3])
        return kernels.follow(rules, self.trip.is_open, path, spare, _NO_TURNINGS)

    def turnings(self, path: Ints) -> Ints:
        """For each place on a path: (node, bound) of every other step, then (NONE, the cost of
        ending there). The bound is FAR for those that are not there."""
        arcs = self.trip.steps.forward
        # The links of a node are at most its moves and a crossing.
        most = len(arcs.offsets) + min(len(arcs.links), len(arcs.offsets) + 1)
        turnings = np.full((len(path), most + 1, 2), FAR)
        turnings[:, -1, 0] = NONE
        kernels.follow(self.rules, self.trip.is_open, path, self.labels, turnings)
        return turnings

    def run(self, prefix: Ints, ceiling: int, mode: int, work: float = np.inf) -> Found | None:
        """Search the routes that begin with `prefix`. None if that much `work` does not suffice.

        `self.bound` and `self.best()` are true of a search that is cut short, too.
        """
        trip, rules, is_open = self.trip, self.rules, self._open_after(prefix)
        cost = kernels.follow(rules, trip.is_open, prefix, self.labels, _NO_TURNINGS)
        self._prefix, self._counters = prefix, np.zeros(7, np.int64)
        counters, room, ceiling = self._counters, _FIRST_ROOM, min(ceiling, self._most)
        counters[[COUNT, HEAP, CEILING, BEYOND, GOAL]] = 1, 1, ceiling, cost, NONE
        if cost <= ceiling and mode != kernels.ALL_BEST:
            counters[GOAL], counters[CEILING] = 0, cost - 1
        self._heap[0] = self.labels[0, BOUND], 0, 0
        lists = np.full(room, NONE)
        try:
            while work > 0:
                self.before_slice()
                trip.budget.check()
                if self.allowance <= 0:
                    raise OutOfRoom("its share of the work")
                state = (self.labels[:room], self._heap, lists, counters)
                outcome = kernels.advance(rules, is_open, *state, mode, int(min(work, SLICE)))
                self.allowance -= outcome != FULL
                if outcome == ENDED:
                    return Found(self.best(), self.bound)
                if outcome == TOO_LARGE:
                    raise OutOfRoom("64 bits on its sums")
                if outcome == FULL:
                    room = self._grow(room)
                    lists, counters[LISTED] = np.full(room, NONE), 0
                work -= SLICE * (outcome != FULL)
            return None
        finally:
            self.expanded += int(counters[EXPANDED])
            self.made = int(counters[COUNT])

    @property
    def bound(self) -> int:
        counters = self._counters
        bounds = [counters[BEYOND], *self._heap[: min(counters[HEAP], 1), 0]]
        bounds += [self.labels[counters[GOAL], COST]] if counters[GOAL] != NONE else []
        return int(min(bounds)) if min(bounds) <= self._most else FAR

    def best(self) -> Ints | None:
        label, backwards, labels = int(self._counters[GOAL]), [], self.labels.data
        if label == NONE:
            return None
        while label:
            backwards.append(labels[label, NODE])
            label = labels[label, PARENT]
        return np.concatenate([self._prefix, np.array(backwards[::-1], np.int64)])

    @cached_property
    def _most(self) -> int:
        """What a solution can cost at most."""
        trip = self.trip
        if not trip.tables.no_revisit:
            return FAR - 1
        each = np.maximum(trip.weights[0], 0) + abs(trip.sums[0, TURN])
        return int(trip.sums[0, INITIAL]) + int(each[trip.is_open != 0].sum())

    def _open_after(self, prefix: Ints) -> Bytes:
        steps, is_open = self.trip.steps, self.trip.is_open
        if self.trip.tables.no_revisit:
            is_open, taken = is_open.copy(), steps.squares_of(prefix)
            is_open[taken] = 0
            for square, node in steps.crossed.items():
                is_open[node] &= square not in taken
        return is_open

    def _grow(self, room: int) -> int:
        """The room after `room`. It grows quickly while the lists are cheap to make again."""
        larger, width = room * (8 if room < 2**16 else 2), self.labels.shape[1]
        if larger * (width + 4) * 8 > MAX_BYTES:
            raise OutOfRoom(f"{MAX_BYTES >> 30} GiB on its labels")
        if larger > len(self.labels):
            labels, heap = np.empty((larger, width), np.int64), np.empty((larger, 3), np.int64)
            size = self._counters[HEAP]
            labels[:room], heap[:size] = self.labels[:room], self._heap[:size]
            self.labels, self._heap = labels, heap
        return larger

    def _lay_out(self) -> Rules:
        trip, guides, errands = self.trip, self.guides, self.trip.errands
        moves = list(dict.fromkeys(move for pair in self.mirrors for move in pair))
        marks, columns = [], [COST + len(trip.sums) + errands.words]
        for things in (moves, [(NONE, square) for square in self.squares]):
            for at, thing in enumerate(things):
                marks.append((*thing, columns[-1] + at // WORD_BITS, 1 << at % WORD_BITS))
            columns.append(columns[-1] - -len(things) // WORD_BITS)
        _, seen, width = columns
        if width != self.labels.shape[1]:
            self.labels = np.empty((_FIRST_ROOM, width), np.int64)
            self._heap = np.empty((_FIRST_ROOM, 3), np.int64)
        arcs, places = trip.steps.forward, {move: at for at, move in enumerate(moves)}
        named = [*errands.stops[:, SQUARE].tolist(), *self.squares, *(x for y in moves for x in y)]
        arcs.flags[named] |= SPECIAL
        arcs.flags[trip.steps.squares :] |= SPECIAL
        table = guides.table[: guides.count]
        return Rules(
            arcs,
            trip.steps.extras,
            trip.weights,
            trip.sums,
            errands.table,
            errands.stops,
            np.array(marks, np.int64).reshape(-1, 4),
            np.array([[places[x] for x in pair] for pair in self.mirrors], np.int64).reshape(-1, 2),
            table,
            guides.fields,
            guides.rests,
            trip.steps.end,
            errands.known,
            seen,
            FAR // 2 // int(np.abs(table[:, PRICES:]).sum(axis=1).max(initial=1)),
        )
