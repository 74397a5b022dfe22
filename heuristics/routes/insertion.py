"""A good order of many waypoints: farthest insertion, then 2-opt and Or-opt with kicks."""

from collections.abc import Callable

import numpy as np

from knightboard.graphs.shortest.slices import Ints
from knightboard.graphs.shortest.sweep import FAR
from knightboard.heuristics.routes.exchanges import Ordering, improve
from knightboard.kernels import rng
from knightboard.problems.budget import Budget, Run
from knightboard.problems.results import Answer
from knightboard.problems.routes.problem import ShortestPath
from knightboard.search.routes.trip import Trip
from knightboard.search.routes.waypoints import Legs, Waypoints

_PATIENCE = 20  # kicks without a gain, for each waypoint
_WITH_A_TIME_LIMIT = 50  # times that
_NEIGHBOURS, _ROUNDS = 6, 250


def solve(problem: ShortestPath, run: Run) -> Answer:
    trip = Trip(problem, run.budget)
    waypoints, best, cost = Waypoints(trip), None, FAR
    patience = _PATIENCE * (1 if run.budget.time_limit is None else _WITH_A_TIME_LIMIT)

    def note(value: int) -> None:
        run.note(value if value < cost else None)

    choices = list(waypoints.choices())
    spelling = run.budget.elapsed() / 4  # the legs' searches are shorter than the matrix's
    for at, legs in enumerate(choices):
        share = run.budget.part((run.budget.remaining() - spelling) / (len(choices) - at))
        order = good_order(legs, share, run.seed, patience, note)
        if (value := legs.bound(legs.weight(order))) < cost:
            best, cost = (legs, order), value
    if best is None:
        return Answer(reason="found no order with a way from each waypoint to the next")
    return Answer(trip.steps.route(waypoints.path(*best)))


def good_order(
    legs: Legs, budget: Budget, seed: int, patience: int, note: Callable[[int], None]
) -> Ints:
    """The best order found by the time that `patience` or the budget ends."""
    weights, points = legs.weights, len(legs.weights)
    best = _inserted(weights)
    if points < 4:
        return best
    nearness = weights + weights.T
    np.fill_diagonal(nearness, FAR)
    nearness -= nearness.min(axis=0) // 2  # or a point on costly ground is nobody's neighbour
    nearest = np.argpartition(nearness, np.arange(min(_NEIGHBOURS, points - 1)), axis=1)
    neighbours = np.ascontiguousarray(nearest[:, : min(_NEIGHBOURS, points - 1)])
    order, place, skew, is_waiting = np.zeros((4, points), np.int64)
    waiting, is_symmetric = np.zeros(points + 1, np.int64), np.array_equal(weights, weights.T)
    state = Ordering(weights, neighbours, order, place, skew, waiting, is_waiting, is_symmetric)
    random, idle, is_first = rng.state(seed), 0, True
    while is_first or (idle < min(patience * points, points**3) and not budget.expired()):
        since = improve(state, best, random, _ROUNDS, is_first)
        idle, is_first = since if since < _ROUNDS else idle + since, False
        note(legs.bound(legs.weight(best)))
    return best


def _inserted(weights: Ints) -> Ints:
    """Take the point that is farthest from the path, and put it where it adds least."""
    order = np.full(len(weights), len(weights) - 1)
    order[0], away = 0, np.minimum(weights[0], weights[-1])
    away[[0, -1]] = -1
    for length in range(2, len(weights)):
        point, left, right = away.argmax(), order[: length - 1], order[1:length]
        gap = (weights[left, point] + weights[point, right] - weights[left, right]).argmin() + 1
        order[gap + 1 : length + 1] = order[gap:length]
        order[gap], away[point] = point, -1
        np.minimum(away, weights[point], out=away)
    return order
