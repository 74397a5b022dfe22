from itertools import pairwise

import pytest

import knightboard as kb

LEAPS = [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a) != abs(b)]


@pytest.mark.parametrize(
    ("side", "runs", "least", "most"),
    [(7, 600, 0.69, 0.81), (25, 200, 0.95, 1), (50, 200, 0.72, 0.9), (100, 150, 0.23, 0.47)],
)
def test_random_ties_succeed_as_often_as_ganzfried_reports(side, runs, least, most):
    problem = kb.Tour(kb.Board.empty(side))
    found = [kb.solve(problem, "warnsdorff", seed=seed).status for seed in range(runs)]
    assert least <= found.count("feasible") / runs <= most and "infeasible" not in found


@pytest.mark.parametrize("ties", ["random", "first", "pohl", "roth"])
def test_every_step_follows_the_rule(ties):
    tour = kb.solve(kb.Tour(kb.Board.empty(12)), f"warnsdorff,ties={ties},restarts=9").solution
    free = set(tour)

    def onward(square):
        return [x for a, b in LEAPS if (x := (square[0] + a, square[1] + b)) in free]

    def key(square):
        pohl = sum(len(onward(x)) for x in onward(square))
        roth = -((square[0] - 5.5) ** 2 + (square[1] - 5.5) ** 2)
        return len(onward(square)), {"pohl": pohl, "roth": roth}.get(ties, 0)

    assert tour[0] == (0, 0)
    for here, there in pairwise(tour):
        free.remove(here)
        assert key(there) == min(map(key, onward(here)))


def test_a_failed_run_says_how_far_it_got():
    result = kb.solve(kb.Tour(kb.Board.empty(3)), "warnsdorff")
    assert (result.status, result.stats["visited"], result.stats["restarts"]) == ("unknown", 8, 0)
    assert "8 of 9 squares" in result.reason


def test_restarts_reach_given_ends_and_close():
    board = kb.Board.empty(8)
    for settings in ({"closed": True}, {"end": (3, 3)}, {"start": (0, 0), "end": (4, 3)}):
        assert kb.solve(kb.Tour(board, **settings), "warnsdorff,restarts=1000").status == "feasible"


def test_endless_restarts_stop_at_the_time_limit():
    result = kb.solve(kb.Tour(kb.Board.empty(4)), "warnsdorff,restarts=1000000000", time_limit=0.05)
    assert result.status == "unknown" and "time limit" in result.reason


@pytest.mark.parametrize("option", ["ties=best", "restarts=-1"])
def test_bad_options_are_refused(option):
    with pytest.raises(kb.InputError, match=option.partition("=")[0]):
        kb.solve(kb.Tour(kb.Board.empty(5)), f"warnsdorff,{option}")
