"""Counting and listing the optimal routes, and listing all routes from the best on."""

import heapq
import itertools
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from knightboard.graphs.shortest.slices import Ints
from knightboard.graphs.shortest.sweep import FAR
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.results import Tally
from knightboard.problems.routes.problem import ShortestPath
from knightboard.search.routes.constrained import NO_ROOM, RouteSearch, why_stopped
from knightboard.search.routes.label_kernels import ALL_BEST
from knightboard.search.routes.label_search import OutOfRoom
from knightboard.search.routes.labels import ARRIVED, NODE, NONE, PARENT, SAME
from knightboard.search.routes.trip import Trip
from knightboard.support.errors import InputError

_ROOT = 0


class _Optimal:
    """The labels of the optimal routes, as a graph without cycles whose paths are those routes.

    Only `Symmetric` may still be broken by some.
    """

    def __init__(self, problem: ShortestPath, run: Run) -> None:
        self.trip, self.budget = Trip(problem, run.budget), run.budget
        search = RouteSearch(self.trip, run)
        search.solve()
        self.goals: list[int] = []
        self.parents: dict[int, list[int]] = {}  # a label stands after its parents
        while search.path is not None:
            search.search(search.root, search.cost, ALL_BEST)
            self._read(search.labels.labels[: search.labels.made])
            if not (repeated := self.trip.tables.no_revisit and self._repeated()):
                break
            search.labels.track(repeated)

    def count(self) -> int:
        ways: dict[int, int] = {}
        for label, parents in self._checked():
            ways[label] = sum(map(ways.__getitem__, parents)) or 1
        return sum(ways[goal] for goal in self.goals)

    def paths(self) -> Iterator[Ints]:
        backwards, choices = list[int](), [iter(self.goals)]
        while choices:
            del backwards[len(choices) - 1 :]
            if (label := next(choices[-1], None)) is None:
                choices.pop()
                continue
            backwards.append(label)
            choices.append(iter(self.parents[label]))
            if label == _ROOT:
                self.budget.check()
                if not self.trip.unmatched_moves(path := self._nodes[backwards[::-1]]):
                    yield path

    def _read(self, labels: Ints) -> None:
        same = labels[:, SAME]
        order = np.argsort(same, kind="stable")
        first = np.searchsorted(same[order], np.arange(len(labels) + 1)).data
        parents = labels[order, PARENT]
        self._nodes = labels[:, NODE].copy()
        self.goals = np.flatnonzero(labels[:, ARRIVED] & (same != NONE)).tolist()
        self.parents, waiting = {_ROOT: []}, list(self.goals)
        for work in itertools.count():
            if not waiting:
                return
            if work % 10_000 == 0:
                self.budget.check()
            if (label := waiting[-1]) not in self.parents:
                own = parents[first[label] : first[label + 1]].tolist()
                if unread := [x for x in own if x not in self.parents]:
                    waiting += unread
                    continue
                self.parents[label] = own
            waiting.pop()

    def _repeated(self) -> list[int]:
        """The squares that some path takes twice."""
        labels = list(self.parents)
        squares = self.trip.steps.squares_of(self._nodes[labels]).tolist()
        shared = [square for square, times in Counter(squares).items() if times > 1]
        bits = {square: 1 << at for at, square in enumerate(shared)}
        taken, twice = dict[int, int](), 0
        for (label, parents), square in zip(self._checked(), squares, strict=True):
            before = 0
            for parent in parents:
                before |= taken[parent]
            twice |= before & bits.get(square, 0)
            taken[label] = before | bits.get(square, 0)
        return [square for square in shared if twice & bits[square]]

    def _checked(self) -> Iterator[tuple[int, list[int]]]:
        for at, item in enumerate(self.parents.items()):
            if at % 10_000 == 0:
                self.budget.check()
            yield item


def count(problem: ShortestPath, run: Run, *, unique: bool) -> Tally:
    total = 0
    try:
        optimal = _Optimal(problem, run)
        if not optimal.trip.tables.symmetries:
            return Tally(optimal.count())
        for _ in optimal.paths():
            total += 1
    except OutOfTime as stop:
        return Tally(total, False, why_stopped(stop))
    return Tally(total)


def solutions(problem: ShortestPath, run: Run, *, unique: bool) -> Iterator[Any]:
    with _within_memory():
        optimal = _Optimal(problem, run)
    return map(optimal.trip.steps.route, optimal.paths())


def ranked(problem: ShortestPath, run: Run) -> Iterator[Any]:
    """Lawler's method: the routes after one are split by where they first turn off it.

    Each part waits under a bound, and is searched only as far as the next part's bound.
    """
    with _within_memory():
        trip = Trip(problem, run.budget)
        search = RouteSearch(trip, run)
        search.solve()
        if search.path is None:
            return
        # A bound, 0 once it is a solution's cost, newest first, the path and its prefix's length.
        parts: list[tuple[int, int, int, Any, int]] = [(search.cost, 0, 0, search.path, 1)]
        tickets = itertools.count(-1, -1)
        while parts:
            run.budget.check()
            bound, is_open, _, path, fixed = heapq.heappop(parts)
            if not is_open:
                yield trip.steps.route(path)
                for turning in _turnings(search, path, fixed, bound):
                    heapq.heappush(parts, (turning[0], 1, next(tickets), turning[1], 0))
                continue
            prefix, place, node = path
            if node == NONE:
                if search.labels.cost(prefix[:place]) < FAR:
                    heapq.heappush(parts, (bound, 0, next(tickets), prefix[:place], place + 1))
            elif not trip.repeated_squares(start := np.append(prefix[:place], node)):
                rival = parts[0][0] if parts else FAR
                found = search.best_after(start, min(2 * rival - search.cost, FAR - 1))
                if found.path is not None:
                    heapq.heappush(parts, (found.bound, 0, next(tickets), found.path, place + 1))
                elif found.bound < FAR:
                    heapq.heappush(parts, (found.bound, 1, next(tickets), path, 0))


def _turnings(
    search: RouteSearch, path: Ints, fixed: int, cost: int
) -> list[tuple[int, tuple[Ints, int, int]]]:
    """The other routes that share the first `fixed` nodes: by a bound, the number of nodes that
    they share, and their next node, which is NONE for the one that ends there."""
    search.prepare()
    turnings = search.labels.turnings(path)
    turnings[: fixed - 1, :, 1] = turnings[-1, -1, 1] = FAR
    places, arcs = np.nonzero(turnings[:, :, 1] < FAR)
    nodes, bounds = turnings[places, arcs].T.tolist()
    return [
        (max(bound, cost), (path, place + 1, node))
        for bound, place, node in zip(bounds, places.tolist(), nodes, strict=True)
    ]


@contextmanager
def _within_memory() -> Iterator[None]:
    try:
        yield
    except OutOfRoom:
        raise InputError(
            f"listing these routes was {NO_ROOM}; tighten the limits, or use a smaller board"
        ) from None
