"""Claims stay exact up to the largest costs and weights that a problem takes."""

import numpy as np
import pytest

import knightboard as kb
from knightboard.terms import cost, moves, on, turns

# A trip to the dear square and back is worth this, which is odd and just under 10**15.
LAP = 999_999 * 10**9 + 1 + 2


def laps(times):
    costs = np.ones((3, 4), int)
    costs[1, 2] = 10**9 - 1
    path = kb.ShortestPath(kb.Board.from_array(costs), (0, 0), (0, 0))
    trip = path.where(kb.Visit(*[(1, 2), (0, 0)] * times, ordered=True))
    return trip.minimizing(999_999 * cost + moves + on((1, 2)))


@pytest.mark.parametrize(
    ("solver", "times"), [("cpsat", 11), ("cpsat", 13), ("labels", 13), ("labels", 499)]
)
def test_an_optimum_that_no_float_holds(solver, times):
    result = kb.solve(laps(times), solver, trace=True)
    assert (result.status, result.objective) == ("optimal", times * LAP)
    assert all(x.bound is None or x.bound <= times * LAP for x in result.trace)


def test_a_trip_too_long_to_add_up_is_refused_and_not_called_infeasible():
    with pytest.raises(kb.InputError, match=r"over 4,800 waypoints, .* could pass 1e\+18"):
        laps(2400)


def test_labels_say_when_their_sums_outgrow_a_word():
    path = kb.ShortestPath(kb.Board.empty(3), (0, 0), (0, 0))
    result = kb.solve(path.where(moves >= 30_000).minimizing(10**14 * moves), "labels")
    assert (result.status, result.bound <= 3 * 10**18) == ("unknown", True)
    assert result.reason == "stopped by the limit of 64 bits on its sums"


def test_a_bound_that_presolve_rescales_to_a_fraction():
    """As a float, CP-SAT's bound is 39000000025.99999 here."""
    gains = 10**9 * np.array([[2, 4, 4, 3], [4, 0, 0, 1], [0, 4, 3, 2]])
    gains += [[3, 1, 2, 1], [3, 2, 3, 1], [2, 3, 2, 3]]
    tolls = 10**9 * np.array([[1, 2, 2, 2], [3, 4, 0, 3], [4, 3, 0, 0]])
    goal = on(gains) + 10**9 * turns
    tour = kb.Tour(kb.Board.empty(3, 4), (0, 0), closed=True, piece="king").where(
        on(tolls) + turns > 24_000_000_010,
        on([[3, 3, 2, 3], [0, 0, 0, 2], [4, 3, 3, 4]]) + turns != 37,
    )
    best = kb.solve(tour.maximizing(goal), "backtracking").objective
    result = kb.solve(tour.maximizing(goal), "cpsat", trace=True)
    assert (result.status, result.objective) == ("optimal", best)
    assert all(x.bound is None or x.bound >= best for x in result.trace)

    model = kb.model(tour)
    model.cp.maximize(model.term(goal))
    mark = model.solve().edited
    assert (mark.objective, mark.bound, mark.optimal) == (best, best, True)


def test_weights_on_which_the_presolve_of_cpsat_loses_solutions():
    """With all of its presolve, OR-Tools 9.15 proves that there is no solution."""
    signs = np.array([[1, -1, -1, 1], [0, -1, 1, 1], [1, 0, 0, 0], [0, 1, 1, 1]])
    rests = [[-1, 1, -1, -2], [1, 1, 0, 0], [0, -1, 1, 2], [0, 0, 2, -1]]
    limit = on(10**13 * signs + rests) <= -1
    board = kb.Board.parse("R...\n....\nB...\n....")
    plain = kb.Covering(board, "knight", independent=True, wrap="both")
    problem, edited = plain.where(limit), kb.model(plain)
    edited.cp.add(edited.term(limit.left) <= -1)
    for result in kb.solve(problem, "backtracking"), kb.solve(problem, "cpsat"), edited.solve():
        assert (result.status, result.objective) == ("optimal", 4)
    assert kb.count(problem, "cpsat").count == kb.count(problem, "backtracking").count
