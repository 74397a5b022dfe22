from itertools import islice

import pytest

import knightboard as kb
from knightboard.search.tours import backtracking as tours

OPEN = {(5, 5): 1728, (4, 5): 164, (4, 6): 1488, (4, 7): 12756, (4, 8): 62176}
OPEN |= {(3, 4 + at): n for at, n in enumerate([16, 0, 0, 104, 792, 1120, 6096, 21344, 114496])}
CLOSED = {(3, 10): 16, (3, 12): 176, (3, 14): 1536, (5, 6): 8, (5, 8): 44202, (6, 6): 9862}


def counted(shape, **settings):
    result = kb.count(kb.Tour(kb.Board.empty(*shape), **settings), "backtracking")
    assert result.complete
    return result.count


def test_the_published_counts():
    assert {shape: counted(shape) for shape in OPEN} == OPEN
    assert {shape: counted(shape, closed=True) for shape in CLOSED} == CLOSED
    assert (counted((5, 5), start=(0, 0)), counted((5, 5), end=(2, 2))) == (304, 64)


@pytest.mark.slow
def test_the_large_published_counts():
    assert (counted((6, 6)), counted((6, 7), closed=True)) == (6637920, 1067638)


def test_a_cycle_is_counted_once_wherever_it_starts():
    assert counted((5, 6), closed=True, start=(2, 3)) == 8
    assert counted((5, 6), closed=True, clues={(2, 3): 17}) == 8
    assert counted((5, 6), closed=True, start=(0, 0), end=(1, 2)) == 8


def test_the_interpreted_and_the_compiled_loop_list_the_same_tours(monkeypatch):
    problem, lists = kb.Tour(kb.Board.empty(3, 8)), []
    monkeypatch.setattr(tours, "is_loaded", lambda kernel: False)
    for nodes in (0, 300, 10**9):
        monkeypatch.setattr(tours, "INTERPRETED_NODES", nodes)
        lists.append(list(kb.solutions(problem, "backtracking")))
    assert lists[0] == lists[1] == lists[2] and len(set(map(tuple, lists[0]))) == 792


def test_listing_is_lazy():
    first = list(islice(kb.solutions(kb.Tour(kb.Board.empty(8)), "backtracking"), 50))
    assert len(set(map(tuple, first))) == 50


def test_a_count_that_runs_out_of_time_says_so():
    result = kb.count(kb.Tour(kb.Board.empty(8), closed=True), "backtracking", time_limit=0.2)
    assert (result.complete, result.reason) == (False, "stopped by the time limit")


def test_a_cut_off_region_is_noticed_without_searching_the_rest():
    halves = kb.Board.parse("\n".join(["......BB......"] * 6))
    result = kb.solve(kb.Tour(halves, (0, 0)), "backtracking")
    assert result.status == "infeasible" and result.stats["expanded"] < 5000


@pytest.mark.parametrize("every", [3, 5, 9])
def test_clues_taken_from_a_tour_can_be_completed(every):
    board = kb.Board.empty(8)
    known = kb.solve(kb.Tour(board, closed=True), "backtracking", seed=every).solution
    clues = {square: at + 1 for at, square in enumerate(known) if at % every == 2}
    for closed in (False, True):
        assert kb.solve(kb.Tour(board, closed=closed, clues=clues), "backtracking").solution


def test_seeds_repeat_and_differ():
    problem = kb.Tour(kb.Board.empty(8), (3, 3), closed=True)
    found = [kb.solve(problem, "backtracking", seed=seed).solution for seed in (1, 1, 2, 3)]
    assert found[0] == found[1] and len(set(map(tuple, found))) == 3
