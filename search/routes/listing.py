"""Counting and listing the optimal routes, and listing all routes from the best on."""

import heapq
import itertools
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from knightboard.graphs.shortest.slices import Ints
from knightboard.graphs.shortest.sweep import FAR
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.results import Tally
from knightboard.problems.routes.problem import ShortestPath
from knightboard.search.routes.constrained import RouteSearch, why_stopped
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


class _Part(NamedTuple):
    """The routes that share `shared` nodes with `path` and then take `node`, or end if NONE."""

    bound: int
    is_open: bool  # if not, `path` is the best of those that share `shared` nodes with it
    ticket: int  # newest first, which finishes one thing before it begins another
    path: Ints
    shared: int
    node: int = NONE
    later: Iterator["_Part"] = iter(())  # the parts of the same route that wait behind this one


def ranked(problem: ShortestPath, run: Run) -> Iterator[Any]:
    """Lawler's method: the routes after one are split by where they first turn off it.

    Each part waits under a bound, and is searched only a little past the next part's bound.
    """
    with _within_memory():
        trip, tickets = Trip(problem, run.budget), itertools.count(0, -1)
        search = RouteSearch(trip, run)
        search.solve()
        parts = [] if search.path is None else [_Part(search.cost, False, 1, search.path, 1)]

        def wait(more: Iterator[_Part]) -> None:
            if part := next(more, None):
                heapq.heappush(parts, part._replace(ticket=next(tickets), later=more))

        while parts:
            run.budget.check()
            part = heapq.heappop(parts)
            wait(part.later)
            if part.is_open:
                wait(_searched(search, part, parts[0].bound if parts else FAR))
            else:
                yield trip.steps.route(part.path)
                wait(_split(search, part))


def _split(search: RouteSearch, part: _Part) -> Iterator[_Part]:
    """The rest of a part whose best route has been listed, by rising bound."""
    search.prepare()
    turnings = search.labels.turnings(part.path)
    turnings[: part.shared - 1, :, 1] = turnings[-1, -1, 1] = FAR
    places, arcs = np.nonzero(turnings[:, :, 1] < FAR)
    nodes, bounds = turnings[places, arcs].T
    return (
        _Part(max(int(bounds[at]), part.bound), True, 0, part.path, places[at] + 1, nodes[at])
        for at in np.lexsort((-places, bounds))
    )


def _searched(search: RouteSearch, part: _Part, rival: int) -> Iterator[_Part]:
    """The part with its best route, or with a higher bound; nothing if it is empty."""
    prefix = part.path[: part.shared]
    if part.node == NONE:
        if search.labels.cost(prefix) < FAR:
            yield _Part(part.bound, False, 0, prefix, part.shared + 1)
    elif not search.trip.repeated_squares(prefix := np.append(prefix, part.node)):
        found = search.best_after(prefix, min(2 * rival - search.cost, FAR - 1))
        if found.path is not None:
            yield _Part(found.bound, False, 0, found.path, part.shared + 1)
        elif found.bound < FAR:
            yield part._replace(bound=found.bound)


@contextmanager
def _within_memory() -> Iterator[None]:
    try:
        yield
    except OutOfRoom as stop:
        raise InputError(
            f"listing these routes was {stop}; tighten the limits, or use a smaller board"
        ) from None
