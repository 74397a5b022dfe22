"""Comparisons of problems with constraints and objectives."""

import math
import subprocess
import sys

import numpy as np
import pytest

import knightboard as kb
from knightboard.experiments.analysis.cells import groups_of, instances_of
from knightboard.experiments.analysis.measures import standings
from knightboard.experiments.runs import Runs
from knightboard.experiments.suites.suite_file import read_suite
from knightboard.terms import intersections, moves, on, turns

TOUR, PATH = kb.Tour(kb.Board.empty(5)), kb.ShortestPath(kb.Board.empty(5))


def row(instance, solver, objective, bound=None):
    status = "optimal" if bound == objective else "feasible"
    answer = {"status": status, "objective": objective, "bound": bound, "solution": None}
    return answer | {"instance": instance, "solver": solver, "outcome": "ok", "seconds": 1}


def group_names(*problems):
    named = {str(at): x for at, x in enumerate(problems)}
    return {
        x.name: len(x.instances) for x in groups_of(Runs(named, [row(x, "a", 1) for x in named]))
    }


def test_no_group_mixes_senses_objectives_or_sorts_of_constraint():
    weights = [on(np.full((5, 5), k)) for k in (2, 3)]
    aimed = [TOUR.minimizing(x) for x in (turns, intersections, *weights)]
    assert group_names(TOUR, TOUR.maximizing(turns), *aimed) == {
        "tour": 1,
        "tour (maximizing turns)": 1,
        "tour (minimizing turns)": 1,
        "tour (minimizing intersections)": 1,
        "tour (minimizing on(weights))": 2,
    }
    limited = [PATH.where(x) for x in (moves <= 5, turns > 1, kb.Visit((0, 1)), kb.Visit((2, 2)))]
    assert group_names(PATH, *limited) == {
        "path": 1,
        "path (with limits)": 2,
        "path (with waypoints)": 2,
    }
    assert group_names(aimed[0]) == {"tour (minimizing turns)": 1}
    assert len(group_names(PATH, PATH.minimizing(moves))) == 2


@pytest.mark.parametrize(
    ("best", "bound", "worse", "basis", "gap"),
    [
        (-10, -10, -8, "optimum", 0.2),
        (-10, -20, -8, "bound", 0.6),
        (0, 0, 2, "optimum", 2),
        (4, -30, 5, "best found", 0.25),
        (80, 4, 100, "best found", 0.25),
    ],
)
def test_gaps_at_and_below_zero(best, bound, worse, basis, gap):
    rows = [row("x", "b", worse), row("x", "a", best, bound)]
    runs = Runs({"x": TOUR.minimizing(turns - 30)}, rows)
    [instance], [group] = instances_of(runs), groups_of(runs)
    assert (instance.basis, instance.gap(rows[0])) == (basis, pytest.approx(gap))
    assert [x.solver for x in standings(group) if math.isfinite(x.gap)] == ["a", "b"]


def test_a_suite_finds_regions_beside_it_and_draws_the_rest(tmp_path):
    (tmp_path / "w.csv").write_text("1,2,3,4\n" * 4)
    (tmp_path / "s.toml").write_text(
        """[[problems]]
        kind = "queens"
        instances = [4]
        generate = { generator = "empty", size = 4, seeds = 2 }
        where = ["Avoid(random_squares(3))"]
        maximize = "on('w.csv')"
        """
    )
    one, again = (read_suite(tmp_path / "s.toml", {}).instances for _ in range(2))
    assert next(iter(one)) == "queens 4 where=Avoid(random_squares(3)) maximize=on('w.csv')"
    problems = [x.problem for x in one.values()]
    assert problems == [x.problem for x in again.values()] and len(set(problems)) == 3
    assert {
        kb.check(kb.Queens(4, maximize=x.maximize), [1, 3, 0, 2]).objective for x in problems
    } == {10}
    for instance in one.values():
        assert {"cpsat", "local-search"} <= instance.solvers.keys()
        assert "annealing" not in instance.solvers


def test_a_refusal_is_reported_and_stored(tmp_path):
    problems = {"bare": kb.Queens(5), "heavy": kb.Queens(5, minimize=on((0, 0)) - 3)}
    comparison = kb.compare(problems, ["construct", "backtracking"], out=tmp_path)
    assert [(x["solver"], x["objective"]) for x in comparison.runs if x["instance"] == "heavy"] == [
        ("backtracking", -3)
    ]
    stored = kb.load_runs(tmp_path)
    assert stored.instances == problems
    for text in (str(comparison), str(stored), (tmp_path / "report.html").read_text()):
        assert "construct refused heavy: construct cannot minimize" in text
    with pytest.raises(kb.InputError, match="heavy: construct cannot minimize"):
        kb.compare({"heavy": problems["heavy"]}, ["construct", "backtracking"])


def test_a_constraint_from_a_script_runs_in_workers_but_is_not_stored(tmp_path):
    script = """
import knightboard as kb
class First(kb.Constraint):
    def holds(self, problem, solution):
        return solution[0] == 2
def blind(problem):
    return [1, 3, 0, 2]
problem = kb.Queens(4).where(First())
print([(x["outcome"], x["solution"]) for x in kb.compare(problem, ["auto", blind]).runs])
kb.compare({"four": problem}, out="runs")
"""
    ran = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, cwd=tmp_path
    )
    assert ran.stdout == "[('ok', [2, 0, 3, 1]), ('invalid', [1, 3, 0, 2])]\n"
    assert "four has First(), a constraint of your own, which cannot be stored" in ran.stderr
    assert not (tmp_path / "runs").exists()
