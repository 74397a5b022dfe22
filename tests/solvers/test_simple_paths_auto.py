"""`auto` for varied tours and longest routes: what it keeps of the bare puzzle, and what not."""

import numpy as np
import pytest

import knightboard as kb
from knightboard.problems.kinds import kind_of
from knightboard.terms import intersections, moves, on, turns

LARGE = kb.LongestPath(kb.Board.empty(64))


def test_the_bare_puzzle_proves_that_there_is_no_tour():
    problem = kb.Tour(kb.Board.empty(99), closed=True).minimizing(turns)
    assert "both sides are odd" in kb.solve(problem).reason
    assert (kb.count(problem).count, list(kb.solutions(problem))) == (0, [])


def test_a_bare_route_that_passes_is_best():
    result = kb.solve(LARGE.where(kb.Visit((30, 30))))
    assert (result.status, result.objective) == ("optimal", 4094)
    assert result.stats["method"] == "bare puzzle"


def test_avoided_squares_are_holes():
    region = np.zeros((64, 64), bool)
    region[20:40, 10:50] = True
    result = kb.solve(LARGE.where(kb.Avoid(region)))
    assert (result.status, result.objective) == ("optimal", 4094 - 800)
    assert result.stats["method"] == "bare puzzle"


def test_an_avoided_teleport_still_holds_the_piece_on_its_twin():
    problem = kb.LongestPath(kb.Board.parse("S.T.E\nBBBBT"), piece="wazir")
    assert kb.solve(problem).status == "optimal"
    assert kb.solve(problem.where(kb.Avoid((1, 4)))).status == "infeasible"


def test_the_bare_bound_is_not_used_for_another_objective():
    result = kb.solve(kb.LongestPath(kb.Board.empty(5)).maximizing(3 * moves))
    assert (result.status, result.objective) == ("optimal", 72)


def test_a_large_symmetric_tour():
    problem = kb.Tour(kb.Board.empty(30), closed=True).where(kb.Symmetric("half-turn"))
    assert kb.solve(problem).status == "feasible"


def test_a_tour_can_avoid_nothing():
    result = kb.solve(kb.Tour(kb.Board.empty(8)).where(kb.Avoid((3, 3))))
    assert (result.status, result.reason) == (
        "infeasible",
        "the tour must take (3, 3), which is avoided",
    )


def test_stopped_it_keeps_its_best_and_a_trace_that_never_goes_back():
    problem = kb.LongestPath(kb.Board.empty(9), "any", "any").where(intersections == 0)
    result = kb.solve(problem, time_limit=1, trace=True)
    assert result.status == "feasible" and result.objective <= 47 <= result.bound
    seconds, values, bounds = (
        [x for x in y if x is not None] for y in zip(*result.trace, strict=True)
    )
    assert (seconds, values, bounds[::-1]) == (sorted(seconds), sorted(values), sorted(bounds))
    assert (values[-1], bounds[-1]) == (result.objective, result.bound)


def test_a_board_too_large_to_search_gets_a_bare_tour_or_a_reason():
    tour = kb.Tour(kb.Board.empty(502), (0, 0))
    assert kb.solve(tour.where(kb.Visit((9, 9)))).status == "feasible"
    result = kb.solve(tour.where(on((9, 9)) == 2))
    assert result.status == "unknown" and "250,000 squares" in result.reason
    with pytest.raises(kb.InputError, match="250,000 squares"):
        kb.solve(tour.where(kb.Visit((9, 9))), "backtracking")


@pytest.mark.parametrize(("barrier", "ways"), [("either", 2), ("long-first", 1)])
def test_a_closed_tour_is_spelt_backwards_unless_a_move_is_one_way(barrier, ways):
    board = kb.Board.parse("......\n" * 2 + "..B...\n" + "......\n" * 3)
    problem, cycle = kb.Tour(board, closed=True, barrier=barrier), [(0, 0), (1, 2), (2, 1)]
    spellings = list(kind_of(problem).spellings(problem, cycle))
    assert spellings[0] == cycle and len(set(map(tuple, spellings))) == len(spellings) == 3 * ways
