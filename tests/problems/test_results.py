import dataclasses
import json
import pickle
import time
from dataclasses import replace

import numpy as np
import pytest

import knightboard as kb
from knightboard.problems.budget import Budget, Run
from knightboard.problems.judge import conclude
from knightboard.support.clock import off_clock
from knightboard.support.files import replacing, write_text
from knightboard.support.stored import parse_json

PATH = kb.ShortestPath(kb.Board.empty(8), (0, 0), (2, 4))
ROUTE = [(0, 0), (1, 2), (2, 4)]


def test_problems_are_values():
    same = kb.ShortestPath(kb.Board.empty(8, 8), [0, 0], np.array([2, 4]), piece="2,1")
    assert same == PATH and len({same, PATH}) == 1
    assert kb.Problem.from_json(PATH.to_json()) == PATH == pickle.loads(pickle.dumps(PATH))
    with pytest.raises(dataclasses.FrozenInstanceError):
        PATH.start = (1, 1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"start": (0, 1)}, "is rock"),
        ({"start": (2, 0)}, "off the 2x3 board"),
        ({"start": (-1, 0)}, "off the"),
        ({"start": (0.5, 0)}, "must be a square"),
        ({"end": "any"}, "must be a square"),
        ({"barrier": "some"}, "either, long-first, both"),
        ({"piece": "0,0"}, "leap 0,0"),
        ({"piece": "castle"}, "knight, camel"),
    ],
)
def test_problems_are_validated_when_made(settings, message):
    with pytest.raises(kb.InputError, match=message):
        kb.ShortestPath(kb.Board.parse(".R.\n..."), **settings)


def test_default_ends_are_the_markers_or_the_outermost_open_squares():
    problem = kb.ShortestPath(kb.Board.parse("RB.\n..R"))
    assert (problem.start, problem.end) == ((0, 2), (1, 1))
    problem = kb.LongestPath(kb.Board.parse(".E.\nS.."))
    assert (problem.start, problem.end) == ((1, 0), (0, 1))


@pytest.mark.parametrize(
    ("answer", "status", "bound"),
    [
        (kb.Answer(), "unknown", None),
        (kb.Answer(bound=1), "unknown", 1),
        (kb.Answer(ROUTE), "feasible", None),
        (kb.Answer(ROUTE, bound=1), "feasible", 1),
        (kb.Answer(ROUTE, bound=2.0), "optimal", 2),
        (kb.Answer(ROUTE, status="optimal"), "optimal", 2),
        (kb.Answer(status="infeasible"), "infeasible", None),
    ],
)
def test_the_status_follows_from_the_claim(answer, status, bound):
    result = conclude(PATH, answer, "mine", Run())
    assert (result.status, result.bound) == (status, bound)
    assert kb.Result.from_json(result.to_json()) == result


@pytest.mark.parametrize(
    "answer",
    [
        kb.Answer(ROUTE[:2]),
        kb.Answer(ROUTE, bound=3),
        kb.Answer(ROUTE, status="optimal", bound=1),
        kb.Answer(ROUTE, status="infeasible"),
        kb.Answer(status="optimal"),
        kb.Answer(status="solved"),
        kb.Answer(bound="2"),
    ],
)
def test_a_claim_that_refutes_itself_is_an_error(answer):
    with pytest.raises(kb.SolverError):
        conclude(PATH, answer, "mine", Run())


def test_a_huge_solution_behaves_as_a_list():
    result = kb.solve(kb.ShortestPath(kb.Board.empty(1, 100_001), piece="wazir"))
    route = result.solution
    assert result.to_json() == json.dumps(result.to_dict())
    assert not isinstance(route, list)
    assert (len(route), route[-1], route[1:3]) == (100_001, (0, 100_000), [(0, 1), (0, 2)])
    assert route == [(0, column) for column in range(100_001)]


def test_a_huge_tour_is_safe_to_compute_with():
    rows, columns = np.asarray(kb.solve(kb.Tour(kb.Board.empty(400))).solution).T
    assert (rows * 400 + columns).max() == 400 * 400 - 1


def test_time_off_the_clock_is_not_spent():
    budget = Budget(0.2)
    with off_clock():
        time.sleep(0.25)
    assert not budget.expired()
    time.sleep(0.25)
    assert budget.expired() and budget.remaining() == 0


def test_a_failed_write_keeps_the_old_file(tmp_path):
    write_text(tmp_path / "kept.txt", "old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "kept.txt") as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("kept.txt", "old")]


def test_slips_of_the_pen_are_not_answered():
    assert kb.solve(PATH) and not kb.solve(kb.Queens(3))
    with pytest.raises(kb.InputError, match=r"result\.solution"):
        kb.check(PATH, kb.solve(PATH))
    with pytest.raises(kb.InputError, match="true or false"):
        kb.count(kb.Queens(4), unique="no")


def test_a_count_of_any_length_prints_and_is_read_back():
    count = replace(kb.count(kb.Queens(4)), count=10**5000)
    assert f"count=1{'0' * 5000}, complete=True" in repr(count)
    assert parse_json(count.to_json(), "it") == count.to_dict()
