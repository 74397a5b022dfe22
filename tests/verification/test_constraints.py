"""Cases and cross-checks of problems with constraints and objectives."""

import json
import shlex
import sys
from pathlib import Path

import planted
import pytest
from hypothesis import given, settings

import knightboard as kb
from knightboard import testing
from knightboard.problems.kinds import kind_of
from knightboard.terms import moves, on
from knightboard.verification.case_files import read_case

PROGRAM = f"cmd:{shlex.quote(sys.executable)} -S -c 'print(-1)'"
WEIGHTS = "on(random_weights(-5, 5))"


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


class EndsHigher(kb.Constraint):
    def holds(self, problem, solution):
        return solution[0] < solution[-1]


def spec(name):
    return f"{name}={planted.__file__}:{name}"


def written(path, problem, expect):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f'source = "By hand."\n[problem]\n{problem}\n[expect]\n{expect}\n')
    return path


@pytest.mark.parametrize(
    ("kind", "name", "asked", "fault", "most"),
    [
        ("path", "ignores_avoid", {"where": "random"}, "invalid", 1),
        ("tour", "takes_at_most_for_less", {"where": "random"}, "false-infeasible", 1),
        slow("longest", "ignores_the_order", {"where": "random"}, "invalid", 6),
        slow("queens", "drops_minus_signs", {"maximize": WEIGHTS}, "false-optimal", 5),
    ],
)
def test_a_misread_constraint_is_found_shrunk_and_replayed(
    kind, name, asked, fault, most, tmp_path
):
    outcome = kb.crosscheck(kind, spec(name), instances=200, max_size=5, out=tmp_path, **asked)
    problem = outcome.problem
    assert outcome.fault == fault and kind_of(problem).size(problem) <= most
    assert len(problem.constraints) == ("where" in asked)
    [again] = kb.verify(tmp_path, solvers=spec(name)).failures
    assert (again.fault, again.reason) == (outcome.fault, outcome.reason)


def test_a_solver_that_reads_everything_passes():
    asked = {"where": "random", "minimize": "random"}
    testing.assert_agrees(
        spec("reads_all"), "queens", exact=True, instances=25, max_size=6, **asked
    )


def test_shrinking_keeps_what_is_written_out_and_drops_what_was_drawn():
    asked = {"where": ["random", "Avoid((1, 2))"], "minimize": "on((0, 1))", "placed": "none"}
    problem = kb.crosscheck("queens", spec("gives_up"), exact=True, instances=2, **asked).problem
    assert problem == kb.Queens(3, minimize=on((0, 1))).where(kb.Avoid((1, 2)))


def test_refused_instances_are_reported():
    outcome = kb.crosscheck("queens", "min-conflicts", where="random", instances=8, max_size=5)
    assert outcome and "min-conflicts does not take the constraint" in str(outcome)
    with pytest.raises(kb.InputError, match=r"takes none.*does not take the constraint"):
        kb.crosscheck("path", "astar", where="NoRevisit()", instances=3, max_size=2)


def test_a_constraint_of_ones_own_is_cross_checked_but_not_stored(tmp_path):
    def blind(problem):
        return kb.solve(kb.Queens(problem.n))

    asked = {"where": EndsHigher(), "placed": "none", "blocked": "none", "max_size": 5}
    assert kb.crosscheck("queens", "backtracking", exact=True, **asked).passed == 5
    with pytest.raises(AssertionError, match=r"(?s)is broken.*In Python: Queens\(n=1.*EndsHigher"):
        testing.assert_agrees(blind, "queens", **asked)
    with pytest.raises(kb.InputError, match=r"EndsHigher\(\) is a constraint of your own.*`out`"):
        kb.generate("queens", out=tmp_path, **asked)
    with pytest.raises(kb.InputError, match="exists only in Python"):
        kb.crosscheck("queens", PROGRAM, **asked)


@pytest.mark.parametrize("placeholder", ["{n}", "{map}"])
def test_a_program_answers_for_no_constraint_that_it_is_not_told(placeholder, tmp_path):
    program = f"{PROGRAM} {placeholder}"
    with pytest.raises(kb.InputError, match="states no constraint"):
        kb.crosscheck("queens", program, where="Visit((0, 0))", max_size=2)
    written(tmp_path / "bare.toml", 'kind = "queens"\nn = 2', "count = 0")
    written(
        tmp_path / "corner.toml", 'kind = "queens"\nn = 4\nwhere = "Visit((0, 0))"', "count = 0"
    )
    assert [x.verdict for x in kb.verify(tmp_path, solvers=program).checks] == ["passed", "skipped"]
    assert [x.verdict for x in kb.verify(tmp_path, solvers=PROGRAM).checks] == ["passed"] * 2


def test_shipped_constraints_meet_a_solver_of_ones_own_only_when_named(monkeypatch):
    from knightboard.verification import case_files

    sets = {k: v for k, v in case_files.shipped_sets().items() if k.startswith("amazes-")}
    monkeypatch.setattr(case_files, "shipped_sets", lambda: sets)
    assert kb.verify(solvers=spec("amazes"), exact=True)
    assert not kb.verify("amazes-constraints", solvers=spec("amazes"), exact=True)


@pytest.mark.parametrize("suffix", [".toml", ".json"])
def test_a_saved_case_needs_no_other_file(cli, suffix):
    Path("w.csv").write_text("-1,-2,-3,-4\n" * 4)
    flags = ["--maximize", "on('w.csv')", "--where", "on('w.csv') + on((0, 1)) >= -99"]
    flags += ["--avoid", "0,0 1,1 2,2 3,3 0,3 3,0 1,2 2,1"]
    assert cli("queens", 4, *flags, "--save-case", f"best{suffix}").code == 0
    assert cli("queens", 4, *flags, "--count", "--save-case", f"count{suffix}").code == 0
    assert cli("queens", 4, *flags, "--save", "result.json").code == 0
    Path("counted.json").write_text(cli("queens", 4, *flags, "--count", "--json").out)
    Path("w.csv").unlink()
    assert read_case(f"best{suffix}").expected.objective == -10
    assert read_case(f"count{suffix}").expected.count == 2
    checks = kb.verify(".", solvers="backtracking").checks
    assert len({x.case for x in checks}) == 4 and {x.verdict for x in checks} == {"passed"}


@pytest.mark.parametrize("board", ["n = 4", "instance = 4"])
def test_a_region_is_found_beside_its_case(board, tmp_path):
    problem = f"""kind = "queens"\n{board}\nwhere = ["Avoid('shut.txt')"]"""
    file = written(tmp_path / "cases/c.toml", problem, "count = 1")
    (tmp_path / "cases/shut.txt").write_text("0100\n0000\n0000\n0000\n")
    assert list(kb.solutions(read_case(file).problem)) == [[2, 0, 3, 1]]


def test_a_count_stands_beside_the_optimum_and_both_are_checked(tmp_path):
    problem = 'kind = "queens"\nn = 6\nminimize = "0 - on((0, 1))"'
    file = written(tmp_path / "c.toml", problem, "objective = -1\ncount = 4")
    [failure] = kb.verify(file, solvers="backtracking").failures
    assert failure.reason == "backtracking counted 1, but the count is 4"
    with pytest.raises(kb.InputError, match="both infeasible and optimal"):
        read_case(written(file, problem, "objective = -1\ncount = 0"))


def test_a_stored_result_is_rechecked_under_its_constraints(tmp_path):
    stored = kb.solve(kb.Queens(4).where(kb.Visit((0, 0)))).to_dict()
    (file := tmp_path / "r.json").write_text(json.dumps(stored))
    assert kb.verify(file)
    stored["problem"]["where"] = ["Visit((0, 1))"]
    file.write_text(json.dumps(stored))
    assert [x.fault for x in kb.verify(file).failures] == ["false-infeasible"]


def test_generated_cases_have_no_input_file_that_tells_half(cli):
    flags = ["--where", "random", "--instances", 3, "--max-size", 4, "--out", "made"]
    assert cli("generate", "queens", *flags).out == "Wrote 3 cases to made\n"
    assert [read_case(x).problem.constraints != () for x in Path("made").iterdir()] == [True] * 3


@settings(max_examples=10)
@given(testing.problems("path", max_size=4, where=["Visit(random_squares(1))", moves <= 9]))
def test_the_strategy_draws_constraints(problem):
    assert len(problem.constraints[0].squares) == 1 and problem.constraints[1] == (moves <= 9)
