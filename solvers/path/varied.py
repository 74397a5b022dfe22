"""`auto` for a route with constraints or a term as its objective."""

from contextlib import suppress
from dataclasses import replace

from knightboard.graphs.shortest.sweep import FAR
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.results import Answer
from knightboard.problems.routes.problem import ShortestPath
from knightboard.search.routes import constrained
from knightboard.search.routes.constrained import RouteSearch
from knightboard.search.routes.trip import TURN, Trip
from knightboard.solvers.entry import Solver
from knightboard.solvers.path.limits import beyond_ordering
from knightboard.solvers.path.ordering import order_waypoints
from knightboard.solvers.turns import (
    FAVOURITE,
    HEAD_START,
    OUTSIDER,
    Method,
    Rota,
    cpsat_limit,
)

_SLICES, _MODELLED = 200, 2_500  # in a nominal second: slices of labels, and states modelled
_LONGEST_BUILDING = 8.0  # nominal seconds; a large model leaves its waypoints out of its states


def _prepared(problem: ShortestPath, run: Run) -> RouteSearch:
    """A label search that knows the best order of its waypoints, even if they are many."""
    search = constrained.prepared(problem, run)
    trip = search.trip
    waypoints = list(map(trip.steps.grid.square, trip.waypoints))
    if waypoints and not (trip.errands.are_all_known or beyond_ordering(problem, waypoints)):
        with suppress(OutOfTime):
            order_waypoints(search, run)
    return search


def _building(trip: Trip) -> float:
    """Roughly the nominal seconds that each of CP-SAT's turns takes before its search begins."""
    stops = len(trip.waypoints) + sum(map(len, trip.tables.sequences))
    headings = 8 if trip.sums[:, TURN].any() else 1
    return min(trip.steps.squares * headings * (1 + stops) / _MODELLED, _LONGEST_BUILDING)


def solve(problem: ShortestPath, run: Run, cpsat: Solver) -> Answer:
    search = _prepared(problem, run)
    if search.bound >= search.cost or cpsat.why_not(problem):
        return search.answer()
    tables, modelled = search.trip.tables, Answer()
    is_weak = tables.no_revisit or tables.symmetries or not search.trip.errands.are_all_known

    def model(run: Run, seconds: float) -> bool:
        nonlocal modelled
        by_model = cpsat.code().solve
        assert by_model is not None
        from knightboard.models.walks.states import TooLarge

        limit = cpsat_limit(run, seconds * (FAVOURITE if is_weak else OUTSIDER))
        try:
            modelled = by_model(problem, replace(run, trace=None), **limit)
        except TooLarge:
            return False
        if modelled.solution is not None:
            search.offer(search.trip.steps.path(modelled.solution))
        if modelled.status == "infeasible":
            search.offer(None, FAR)
        elif modelled.bound is not None:
            search.offer(None, int(modelled.bound))
        return True

    def make_way() -> None:
        rota.keep_up(1 / _SLICES)
        if search.bound >= search.cost:
            raise OutOfTime

    due = (HEAD_START + _building(search.trip)) * (0.25 if is_weak else 2.5)
    rota = Rota([Method(model, resumes=False, due=due)], run, lambda: search.bound >= search.cost)
    search.labels.before_slice = make_way
    try:
        why_open = search.answer().reason
    finally:  # the hook holds the search, and that circle would keep its arrays alive
        search.labels.before_slice = lambda: None
    rota.finish()  # if the labels ran out of memory
    if modelled.status == "infeasible":
        return modelled
    answer = search.standing(run.budget.why_stopped() if run.budget.expired() else why_open)
    return replace(answer, stats={**(answer.stats or {}), **(modelled.stats or {})})
