"""The best route under any constraints: relaxations first, and labels where those leave a gap."""

from collections.abc import Iterator

import numpy as np

from knightboard.graphs.shortest.slices import Ints
from knightboard.graphs.shortest.sweep import FAR
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.results import Answer
from knightboard.problems.routes.problem import ShortestPath
from knightboard.search.routes.guides import Guides, Relaxed
from knightboard.search.routes.label_kernels import BEST, DIVE
from knightboard.search.routes.label_search import SLICE, Found, LabelSearch, OutOfRoom
from knightboard.search.routes.trip import Trip

NO_ROUTE = "no route from the start to the end meets the constraints"
_TRIAL, _DIVE = SLICE // 8, 50 * SLICE


class RouteSearch:
    """`path` is the best solution so far and `cost` its cost. None costs less than `bound`."""

    def __init__(self, trip: Trip, run: Run) -> None:
        self.trip, self._run, self.guides = trip, run, Guides(trip)
        self.labels = LabelSearch(trip, self.guides)
        self.path: Ints | None = None
        self.cost, self.bound = FAR, -FAR
        self.root = np.array([trip.steps.start])
        self._basic, self._priced = self.guides.basic(), self.guides.priced()
        self._is_priced = not self.guides.can_improve

    def offer(self, path: Ints | None, bound: int = -FAR) -> None:
        """Take a true bound, and a path if it is a better solution."""
        if path is not None and (cost := self.labels.cost(path)) < self.cost:
            self.path, self.cost = path, cost
            self._run.note(cost)
        if (bound := min(bound, self.cost)) > self.bound:
            self.bound = bound
            self._run.note(bound=bound if bound < FAR else None)

    def answer(self) -> Answer:
        """Solve, or get as far as the time and the memory allow."""
        try:
            self.solve()
        except OutOfTime as stop:
            return self.standing(why_stopped(stop))
        return self.standing(None)

    def standing(self, why_open: str | None) -> Answer:
        """What is known so far, with this reason if a gap is left."""
        reason = why_open if self.bound < self.cost else None
        stats = {"expanded": self.labels.expanded}
        if self.bound >= FAR:
            return Answer(status="infeasible", reason=NO_ROUTE, stats=stats)
        route = None if self.path is None else self.trip.steps.route(self.path)
        bound = self.bound if self.bound > -FAR else None
        return Answer(route, bound=bound, reason=reason, stats=stats)

    def solve(self) -> None:
        """Close the gap between `bound` and `cost`, or raise `OutOfTime`."""
        if self.bound == -FAR:  # nothing has been offered
            bound, path = self.guides.first()
            self.offer(path, bound)
        self._take(self._basic)
        may_dive = self.trip.tables.no_revisit
        while self.bound < self.cost:
            found = self._attempt()
            if found is None:
                self._take(self._priced)
                self._is_priced = self.bound < self.cost
                continue
            self.offer(found.path, found.bound)
            if found.path is not None and self.labels.track_faults(found.path) and may_dive:
                may_dive = False
                self.labels.run(self.root, self.cost - 1, DIVE, _DIVE)
                self.offer(self.labels.best())

    def best_after(self, prefix: Ints, ceiling: int) -> Found:
        """The best solution that begins with `prefix`, if it costs at most `ceiling`."""
        while True:
            found = self.search(prefix, ceiling, BEST)
            if found.path is None or not self.labels.track_faults(found.path):
                return found

    def prepare(self) -> None:
        """Make the guides that every label search needs, which `solve` may have been spared."""
        list(self._basic)

    def search(self, prefix: Ints, ceiling: int, mode: int) -> Found:
        """One label search to its end, with the guides that it needs."""
        self.prepare()
        while (found := self.labels.run(prefix, ceiling, mode, self._work)) is None:
            list(self._priced)
            self._is_priced = True
        return found

    @property
    def _work(self) -> float:
        """Prices cost several fields, so a search is first tried briefly without them."""
        return np.inf if self._is_priced else _TRIAL

    def _attempt(self) -> Found | None:
        try:
            return self.labels.run(self.root, self.cost - 1, BEST, self._work)
        except OutOfTime:
            self.offer(self.labels.best(), self.labels.bound)
            raise

    def _take(self, relaxations: Iterator[Relaxed]) -> None:
        while self.bound < self.cost and (relaxed := next(relaxations, None)):
            self.offer(relaxed.path, relaxed.bound)


def why_stopped(stop: OutOfTime) -> str:
    return str(stop) if isinstance(stop, OutOfRoom) else "stopped by the time limit"


def prepared(problem: ShortestPath, run: Run) -> RouteSearch:
    return RouteSearch(Trip(problem, run.budget), run)


def solve(problem: ShortestPath, run: Run) -> Answer:
    return prepared(problem, run).answer()
