"""`auto` for a route with constraints or a term as its objective."""

import math
from contextlib import suppress
from dataclasses import replace

from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.results import Answer
from knightboard.problems.routes.problem import ShortestPath
from knightboard.search.routes import constrained
from knightboard.search.routes.constrained import RouteSearch
from knightboard.solvers.entry import Solver
from knightboard.solvers.path.limits import beyond_ordering
from knightboard.solvers.path.ordering import order_waypoints

# Slices of label setting, of a few milliseconds each, before CP-SAT has its turn.
_WHERE_LABELS_ARE_WEAK, _ELSEWHERE = 400, 4000


def _prepared(problem: ShortestPath, run: Run) -> RouteSearch:
    """A label search that knows the best order of its waypoints, even if they are many."""
    search = constrained.prepared(problem, run)
    trip = search.trip
    waypoints = list(map(trip.steps.grid.square, trip.waypoints))
    if waypoints and not (trip.errands.are_all_known or beyond_ordering(problem, waypoints)):
        with suppress(OutOfTime):
            order_waypoints(search, run)
    return search


def solve(problem: ShortestPath, run: Run, cpsat: Solver) -> Answer:
    search = _prepared(problem, run)
    if search.bound >= search.cost or cpsat.why_not(problem):
        return search.answer()
    tables = search.trip.tables
    is_weak = tables.no_revisit or tables.symmetries or not search.trip.errands.are_all_known
    search.labels.allowance = _WHERE_LABELS_ARE_WEAK if is_weak else _ELSEWHERE
    native = search.answer()
    if search.bound >= search.cost or run.budget.expired():
        return native
    by_model = cpsat.code().solve
    assert by_model is not None
    from knightboard.models.walks.states import TooLarge

    try:
        modelled = by_model(problem, replace(run.part(run.budget.remaining() * 0.7), trace=None))
    except (OutOfTime, TooLarge):
        modelled = Answer()
    if modelled.status == "infeasible":
        return modelled
    if modelled.solution is not None:
        search.offer(search.trip.steps.path(modelled.solution))
    if modelled.bound is not None:
        search.offer(None, int(modelled.bound))
    search.labels.allowance = math.inf
    answer = search.answer()
    return replace(answer, stats={**(answer.stats or {}), **(modelled.stats or {})})
