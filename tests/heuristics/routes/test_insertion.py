"""The heuristic order of waypoints, and the bound that it is measured against."""

import itertools

import numpy as np
import pytest

import knightboard as kb
from knightboard.heuristics.routes.insertion import good_order
from knightboard.problems.budget import Budget
from knightboard.search.routes.tree_bound import tree_bound
from knightboard.search.routes.waypoints import Legs
from knightboard.terms import turns


def trip(side, count, **rules):
    board = kb.terrain_map(side, seed=1)
    reached = np.argwhere(kb.distances(board, (0, 0), **rules) > 0)
    chosen = np.random.default_rng(1).choice(reached, count, replace=False)
    return kb.ShortestPath(board, **rules).where(kb.Visit(*chosen.tolist()))


@pytest.mark.parametrize("is_symmetric", [True, False])
@pytest.mark.parametrize("points", range(2, 9))
def test_small_matrices_against_every_order(points, is_symmetric):
    weights = np.random.default_rng(points).integers(1, 30, (points, points))
    legs = Legs(weights + is_symmetric * weights.T, 10**6, 0, np.arange(points - 1))
    orders = [np.array([0, *x, points - 1]) for x in itertools.permutations(range(1, points - 1))]
    least, noted = min(map(legs.weight, orders)), []
    assert legs.weight(good_order(legs, Budget(), 0, 20, noted.append)) == least
    assert noted == sorted(noted, reverse=True)
    bound, allowed = tree_bound(legs.weights, least + 5, Budget())
    assert bound <= least
    assert all(allowed[x[:-1], x[1:]].all() for x in orders if legs.weight(x) < least + 5)


@pytest.mark.parametrize("barrier", ["either", "long-first"])
def test_it_comes_close_to_the_proved_optimum_and_repeats(barrier):
    problem = trip(32, 35, barrier=barrier)
    exact, quick = kb.solve(problem), kb.solve(problem, "insertion", seed=2)
    assert (exact.status, quick.status, quick.bound) == ("optimal", "feasible", None)
    assert exact.objective <= quick.objective <= 1.02 * exact.objective
    assert kb.solve(problem, "insertion", seed=2).solution == quick.solution


def test_auto_finds_a_route_where_many_waypoints_meet_other_constraints():
    result = kb.solve(trip(32, 25).minimizing("cost + turns").where(turns <= 90), time_limit=1.5)
    assert result and result.bound <= result.objective


def test_it_refuses_what_it_cannot_order():
    plain = kb.ShortestPath(kb.Board.empty(60))
    for constraint, words in (
        (kb.Avoid((1, 1)), "has none"),
        (kb.Visit((1, 1), (2, 2), ordered=True), "any order only"),
        (kb.Visit(*np.ndindex(60, 60)), "up to 3,000"),
    ):
        with pytest.raises(kb.InputError, match=words):
            kb.solve(plain.where(constraint), "insertion")
