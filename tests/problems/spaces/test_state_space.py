import json
import pickle
import runpy
from fractions import Fraction
from random import Random

import cloudpickle
import numpy as np
import pytest

import knightboard as kb
from knightboard.problems.spaces.kind import SPACE
from knightboard.reports.views.choice import view_of


def doubling(n):
    return [("+1", n + 1, 1), ("*2", n * 2, 3)]


PROBLEM = kb.StateSpace(3, doubling, lambda n: n == 14, name="doubling")


def test_the_checker_replays_the_moves_and_adds_their_costs():
    assert kb.check(PROBLEM, ("*2", "+1", "*2")) == kb.Verdict(True, 7)


@pytest.mark.parametrize(
    ("solution", "reason"),
    [
        (["*2", "-1"], "move 2, '-1', is not possible from 6"),
        (["*2"], "the moves end in 6, which is not a goal"),
        ([], "the moves end in 3, which is not a goal"),
        ("*2", "a solution is a list of moves"),
        (None, "a solution is a list of moves"),
        ([np.arange(3)], "move 1"),
    ],
)
def test_the_checker_names_the_first_fault(solution, reason):
    verdict = kb.check(PROBLEM, solution)
    assert not verdict and reason in verdict.reason


@pytest.mark.parametrize("solver", ["auto", "bfs", "dfs", "bestfirst", "astar"])
def test_a_start_that_is_a_goal_needs_no_move(solver):
    result = kb.solve(kb.StateSpace(1, doubling, bool), solver)
    assert (result.status, result.solution, result.objective) == ("optimal", [], 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"start": [1]}, "cannot be hashed; use tuples"),
        ({"successors": {}}, "successors must be a function"),
        ({"successors": None}, "successors must be a function"),
        ({"is_goal": 14}, "is_goal must be a function"),
        ({"name": 1}, "the name must be text"),
        ({"successors": lambda n: None}, "successors gave None for 0"),
        ({"successors": lambda n: [n + 1]}, r"must yield \(move, next_state, cost\)"),
        ({"successors": lambda n: [("a", 1)]}, r"must yield \(move, next_state, cost\)"),
        ({"successors": lambda n: [("a", [1], 1)]}, r"the state \[1\] cannot be hashed"),
        ({"successors": lambda n: [("a", 1, -1)]}, "the move 'a' from 0 costs -1"),
        ({"successors": lambda n: [("a", 1, float("nan"))]}, "costs nan"),
        ({"successors": lambda n: [("a", 1, float("inf"))]}, "costs inf"),
        ({"successors": lambda n: [(1, 1, "a")]}, "costs 'a'"),
        ({"successors": lambda n: [("a", 1, 1), ("a", 2, 1)]}, "to more than one state"),
        ({"estimate": lambda n: None}, "the estimate of 0 must be a number, not None"),
        ({"estimate": lambda n: float("nan")}, "must be a number"),
    ],
)
def test_a_faulty_description_is_bad_input(arguments, message):
    sound = {"start": 0, "successors": doubling, "is_goal": lambda n: n == 1}
    with pytest.raises(kb.InputError, match=message):
        kb.solve(kb.StateSpace(**sound | arguments))


def test_an_error_in_the_users_code_reaches_the_user_as_it_is():
    with pytest.raises(TypeError, match="unsupported operand"):
        kb.solve(kb.StateSpace(0, lambda n: [("a", n + None, 1)]))


@pytest.mark.parametrize("cost", [np.int32(2), np.float32(2), Fraction(2), 2.0])
def test_any_real_number_is_a_cost(cost):
    result = kb.solve(kb.StateSpace(0, lambda n: [["on", n + 1, cost]], lambda n: n == 3))
    assert json.loads(result.to_json())["objective"] == 6


def test_it_travels_to_a_worker_and_stores_only_a_description():
    copy = pickle.loads(cloudpickle.dumps(PROBLEM))
    assert hash(copy) == hash(PROBLEM)
    assert kb.solve(copy).objective == kb.solve(PROBLEM).objective == 7
    assert PROBLEM.to_dict() == {"kind": "space", "name": "doubling", "start": "3"}
    with pytest.raises(kb.InputError, match="is code"):
        kb.StateSpace.from_json(PROBLEM.to_json())


def test_generated_spaces_vary_and_shrink():
    problems = [SPACE.generate(Random(seed), 8) for seed in range(30)]
    assert {kb.solve(problem).status for problem in problems} == {"optimal", "infeasible"}
    assert {SPACE.size(x) for x in SPACE.shrink(problems[0])} == {SPACE.size(problems[0]) - 1}


def test_the_view_shows_the_state_after_each_move():
    view = view_of(PROBLEM)
    assert list(view.steps(PROBLEM, ["*2", "?"])) == ["Start\n3", "Move 1: *2\n6"]
    axes = kb.plot(kb.solve(PROBLEM, "bfs"))
    assert [text.get_text() for text in axes.texts] == ["start", "3", "after 3 moves", "14"]


def test_the_sliding_tile_example_runs(root, capsys):
    runpy.run_path(str(root / "examples" / "sliding_tiles.py"), run_name="__main__")
    printed = capsys.readouterr().out
    assert "astar: 20 moves, optimal" in printed and "bfs: 20 moves, optimal" in printed


def test_a_comparison_runs_it_in_worker_processes():
    rows = kb.compare([PROBLEM], ["astar", "bfs"], seeds=[0]).to_dataframe()
    found = {row.solver: (row.outcome, row.status, row.objective) for row in rows.itertuples()}
    assert found == {"astar": ("ok", "optimal", 7), "bfs": ("ok", "feasible", 7)}
