"""More waypoints than Held and Karp's table holds: a good order, a bound on it, and a proof."""

from contextlib import suppress
from dataclasses import replace

from knightboard.graphs.shortest.slices import Ints
from knightboard.graphs.shortest.sweep import FAR
from knightboard.heuristics.routes.insertion import good_order
from knightboard.problems.budget import OutOfTime, Run
from knightboard.search.routes.constrained import RouteSearch
from knightboard.search.routes.tree_bound import tree_bound
from knightboard.search.routes.trip import Trip
from knightboard.search.routes.waypoints import Legs, Waypoints
from knightboard.support.clock import off_clock

_PATIENCE = 100  # CP-SAT is far quicker to prove the best order than to find it
_FIXED_ORDER_SLICES = 400
_MOST_TO_MODEL = 2**53  # CP-SAT refuses a sum of legs that could overflow


def order_waypoints(search: RouteSearch, run: Run) -> None:
    """Offer the search the best route over its waypoints, and what that proves.

    Other constraints are left out of the ordering, so its bound holds with them too.
    """
    trip, waypoints = search.trip, Waypoints(search.trip)
    choices = list(waypoints.choices())
    spelling = run.budget.elapsed() / 4
    bounds, known = [], []
    for legs in choices:
        share = run.budget.part((run.budget.remaining() - spelling) / len(choices) / 2)
        order = good_order(legs, share, 0, _PATIENCE, lambda value: None)
        search.offer(waypoints.path(legs, order))
        known.append((legs.bound(legs.weight(order)), legs, order))
    least, legs, order = min(known, key=lambda x: x[0])
    if least < FAR and search.cost > least:
        _keep_order(search, run, legs, order)
    cut = []
    for legs in choices:
        weight = min(least - legs.offset, legs.no_way)
        bound, allowed = tree_bound(legs.weights, weight, run.budget)
        bounds.append(legs.bound(bound))
        cut.append((legs, weight, allowed))
    search.offer(None, min(bounds))
    if search.cost > least and least < FAR:
        return  # the other constraints bind, so a proof for the order alone would settle nothing
    for at, (legs, weight, allowed) in enumerate(cut):
        if bounds[at] < min(least, search.cost) and legs.no_way < _MOST_TO_MODEL:
            with off_clock():
                from knightboard.models.ordering import lighter_order
            found = lighter_order(trip.problem, legs.weights, allowed, weight, run)
            if found.status == "infeasible":
                bounds[at] = legs.bound(weight)
            elif found.solution is not None:
                bounds[at] = max(bounds[at], legs.bound(int(found.bound or 0)))
                search.offer(None, min(bounds))
                search.offer(waypoints.path(legs, found.solution))
            search.offer(None, min(bounds))


def _keep_order(search: RouteSearch, run: Run, legs: Legs, order: Ints) -> None:
    """Look for a solution that takes the waypoints in this order. That is one errand, not many."""
    trip = search.trip
    squares = tuple(map(trip.steps.grid.square, trip.steps.squares_of(legs.nodes[order[1:-1]])))
    tables = replace(trip.tables, waypoints=[], sequences=[squares, *trip.tables.sequences])
    run = replace(run.part(run.budget.remaining() / 2), trace=None)
    with suppress(OutOfTime):
        fixed = RouteSearch(Trip(trip.problem, run.budget, tables), run)
        fixed.labels.allowance = _FIXED_ORDER_SLICES
        try:
            fixed.solve()
        finally:
            search.offer(fixed.path)
