import itertools
import json
import pickle
import shutil
from pathlib import Path
from random import Random

import pytest

import knightboard as kb
from knightboard.experiments.runs import Runs
from knightboard.experiments.suites.generators import generated
from knightboard.graphs.tours.random_clues import clued_tour

SOLVER = """
def beam(problem, report, Width=3, ties="first"):
    report(9, bound=1)
    return [(0, 0), (1, 2), (3, 3)] if Width == 5 else None
"""
SUITE = """
[[problems]]
kind = "path"
generate = { generator = "terrain_map", size = 4, density = 0.0, seeds = [7] }
start = "0,0"
end = "3,3"
solvers = [{ solver = "b=mine.py:beam", Width = [5] }, "auto"]
"""


def test_parameters_and_traces_of_ones_own_solver_are_stored(cli):
    Path("mine.py").write_text(SOLVER)
    Path("suite.toml").write_text(SUITE)
    comparison = kb.compare("suite.toml", out="out")
    run = comparison.runs[0]
    assert [x[1:] for x in run["trace"]] == [[9, 1], [run["objective"], 1]]
    frame = comparison.to_dataframe()
    assert frame.equals(kb.load_runs("out").to_dataframe())
    assert kb.load_runs("out", "out").to_dataframe().equals(frame)
    expected = {"solver": "b 5", "solver_name": "mine.py:beam", "Width": 5, "ties": "first"}
    expected |= {"generator": "terrain_map", "generator_size": 4, "generator_seed": 7, "size": 16}
    expected |= {"density": 0, "style": "scatter", "rows": 4, "cost_W": 2, "end": "(3, 3)"}
    for table in (frame, comparison.summary()):
        assert table.iloc[0][list(expected)].to_dict() == expected
        assert table.exact.tolist() == [None, True]
    assert list(json.loads(Path("out/comparison.json").read_text())["instances"][0]) == [
        *("name", "solvers", "problem")
    ]


def test_stored_parameters_open_and_a_folder_opens_without_them(cli, root):
    shutil.copytree(root / "tests/formats/parameters", "out")
    row = kb.load_runs("out").to_dataframe().iloc[0]
    assert row[["placed", "generator", "solver_name"]].tolist() == [
        1,
        "completion",
        "random-restart",
    ]
    assert row.solver_restarts == 50 > row.restarts  # the counter keeps its name
    Path("out/parameters.json").write_text('{"format": 1, "solvers": 3}')
    assert "parameters.json: is damaged" in cli("report", "out").err
    Path("out/parameters.json").unlink()
    frame = kb.load_runs("out").to_dataframe()
    assert frame.placed[0] == 1 and "solver_name" not in frame


def test_runs_that_were_pickled_without_parameters_open():
    runs = Runs({"8": kb.Queens(8)}, [])
    del runs.generated, runs.methods
    assert pickle.loads(pickle.dumps(runs)).parameters("8")["n"] == 8


def problems(kind, generator, settings=None, **recipe):
    return [x[1] for x in generated(kind, {"generator": generator} | recipe, settings or {}, "")]


@pytest.mark.parametrize(
    ("kind", "wrap"), [("queens", "none"), ("amazes", "none"), ("queens", "both")]
)
def test_placed_pieces_do_not_attack_each_other(kind, wrap):
    made = problems(kind, "completion", {"wrap": wrap}, size=11, placed="5..6", seeds=10)
    assert [len(x.placed) for x in set(made)].count(6) == 10
    for problem in made:
        for (r, c), (s, d) in itertools.combinations(problem.placed, 2):
            lines = (r - s, c - d, r + c - s - d, r - c - s + d)
            assert all(x % 11 if wrap == "both" else x for x in lines)
            assert kind == "queens" or {abs(r - s), abs(c - d)} != {1, 2}


def test_blocked_squares_are_counted_and_repeat_with_their_seed():
    made = problems("queens", "blocked_squares", size=6, blocked=[0, 20, 36], seeds=2)
    assert [len(x.blocked) for x in made] == [0, 0, 20, 20, 36, 36] and made[2] != made[3]
    assert problems("queens", "blocked_squares", size=6, blocked=20, seeds=[1]) == [made[3]]


def test_excluded_diagonals_are_whole_and_leave_four_squares_in_each_line():
    squares = list(itertools.product(range(10), repeat=2))
    diagonals = [{(r, c) for r, c in squares if r + c == k} for k in range(19)]
    diagonals += [{(r, 9 - c) for r, c in x} for x in diagonals]
    for problem in problems("queens", "excluded_diagonals", size=10, diagonals=13, seeds=20):
        whole = [x for x in diagonals if x <= set(problem.blocked)]
        assert len(whole) >= 13 and set().union(*whole) == set(problem.blocked)
        for axis, line in itertools.product((0, 1), range(10)):
            assert sum(x[axis] == line for x in problem.blocked) <= 6


@pytest.mark.parametrize(
    "ends", [{}, {"closed": True}, {"end": (2, 2)}, {"start": (0, 0), "end": (0, 1)}]
)
def test_clues_come_from_a_random_tour(ends):
    empty = kb.Tour(kb.Board.empty(6), **ends)
    found = kb.solve(empty, "backtracking").solution
    tours = {
        tuple(square for square, _ in clued_tour(empty, Random(x), lambda *_: found, 36).clues)
        for x in range(8)
    }
    assert len(tours) == 8 and all(kb.check(empty, x) for x in tours)
    assert "start" in ends or len({x[0] for x in tours}) > 2


@pytest.mark.parametrize(
    ("kind", "generator", "recipe", "message"),
    [
        ("queens", "completion", {"size": 8}, "placed"),
        ("queens", "completion", {"size": 3, "placed": 3}, "place fewer"),
        ("queens", "blocked_squares", {"size": 8, "blocked": 65}, "64"),
        ("queens", "blocked_squares", {"size": 5000, "blocked": 1}, "1,000"),
        ("queens", "excluded_diagonals", {"size": 4, "diagonals": 1}, "lower `free`"),
        ("tour", "completion", {"size": 8, "placed": 1}, "for queens and amazes"),
        ("queens", "clued_tour", {"size": 8, "clues": 1}, "for tours"),
        ("tour", "clued_tour", {"size": 4, "clues": 1}, "found no tour on 4x4"),
    ],
)
def test_a_generator_refuses_what_it_cannot_make(kind, generator, recipe, message):
    with pytest.raises(kb.InputError, match=message):
        problems(kind, generator, **recipe)


@pytest.mark.slow
@pytest.mark.parametrize(("diagonals", "published"), [(10, 0.92), (13, 0.53), (16, 0.14)])
def test_the_phase_transition_is_where_gent_jefferson_and_nightingale_found_it(
    diagonals, published
):
    made = problems("queens", "excluded_diagonals", size=16, diagonals=diagonals, seeds=2000)
    statuses = [kb.solve(x, "backtracking").status for x in made]
    assert set(statuses) == {"feasible", "infeasible"}
    # Three standard errors of the difference, if theirs is a share of a thousand.
    margin = 3 * (published * (1 - published) * (1 / 2000 + 1 / 1000)) ** 0.5
    assert statuses.count("feasible") / 2000 == pytest.approx(published, abs=margin)
