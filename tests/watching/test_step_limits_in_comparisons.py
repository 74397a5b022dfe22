import json

import pytest

import knightboard as kb
from knightboard._compare import assemble
from knightboard.experiments.plan import plan
from knightboard.workers.pool import Workers


def test_a_comparison_stops_each_run_where_solve_does():
    problem, solvers = kb.Queens(10), ["annealing", "backtracking"]
    table = kb.compare(problem, solvers, seeds=2, max_steps=9).to_dataframe()
    assert list(table.max_steps) == [9] * 3
    assert table.time_limit.isna().all()
    assert set(table.reason) == {"stopped by the step limit of 9"}
    for row in table[table.solver == "annealing"].itertuples():
        alone = kb.solve(problem, "annealing", seed=row.seed, max_steps=9)
        assert (row.steps, row.evaluations) == (9, alone.stats["evaluations"])


def test_the_limit_is_part_of_a_runs_identity_only_when_given():
    def pairing(steps):
        suite = assemble(kb.Queens(8), "steepest", {"time_limit": 5, "max_steps": steps})
        with Workers(1) as workers:
            return plan(suite, workers)[0]

    assert len({pairing(steps).key for steps in (None, 5, 6)}) == 3
    assert "max_steps" not in json.dumps(pairing(None).completed({"format": 1}))
    assert pairing(5).completed({"format": 1})["max_steps"] == 5


@pytest.mark.parametrize(("line", "seconds"), [("", None), ("time_limit = 4", 4)])
def test_a_suite_takes_it_and_then_has_only_a_time_limit_that_it_states(tmp_path, line, seconds):
    path = tmp_path / "suite.toml"
    path.write_text(f"{line}\n[[problems]]\nkind = 'queens'\ninstances = [8]\nmax_steps = 50\n")
    (instance,) = assemble(path, None, {}).instances.values()
    assert (instance.conditions.max_steps, instance.conditions.time_limit) == (50, seconds)
    assert "steepest" in instance.solvers
    assert "cpsat" not in instance.solvers


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"solvers": ["steepest", "cpsat"]}, "cpsat counts no steps; use backtracking"),
        ({"solvers": lambda problem: None}, "a solver of your own counts no steps"),
        ({"count": True}, "`max_steps` is for solving"),
    ],
)
def test_what_cannot_count_its_work_is_refused_before_any_run(settings, words):
    with pytest.raises(kb.InputError, match=words):
        kb.compare(kb.Queens(8), max_steps=10, **settings)
