import json
import shlex
import sys
from pathlib import Path

import planted
import pytest
from hypothesis import given

import knightboard as kb
from knightboard import testing
from knightboard.problems.kinds import KINDS, kind_named, kind_of
from knightboard.verification.expectation import Fault


def spec(name):
    return f"{name}={planted.__file__}:{name}"


@pytest.mark.parametrize(
    ("kind", "name", "exact", "fault", "most"),
    [
        ("path", "blind_to_teleports", True, "worse", 20),
        pytest.param("path", "jumps_barriers", False, "invalid", 6, marks=pytest.mark.slow),
        pytest.param(
            "path", "rock_is_a_barrier", False, "false-infeasible", 6, marks=pytest.mark.slow
        ),
        pytest.param("path", "lava_at_4", True, "worse", 20, marks=pytest.mark.slow),
        ("path", "charges_the_square_left", False, "invalid", 6),
        pytest.param("path", "swaps_rows_and_columns", False, None, 6, marks=pytest.mark.slow),
        ("path", "false_infeasible", False, "false-infeasible", 12),
        ("longest", "stops_at_the_first_route", False, "false-optimal", 12),
        ("tour", "never_closes", False, "invalid", 3),
        ("amazes", "misses_a_direction", False, "invalid", 10),
        pytest.param(
            "klondike", "never_recycles", False, "false-infeasible", 7, marks=pytest.mark.slow
        ),
    ],
)
def test_a_planted_fault_is_found_shrunk_and_replayed(kind, name, exact, fault, most, tmp_path):
    instances = 300 if exact else 100 if kind == "path" else 40
    outcome = kb.crosscheck(kind, spec(name), exact=exact, instances=instances, out=tmp_path)
    assert not outcome and fault in (None, outcome.fault)
    assert kind_of(outcome.problem).size(outcome.problem) <= most
    [again] = kb.verify(tmp_path, solvers=spec(name), exact=exact).failures
    assert (again.fault, again.reason) == (outcome.fault, outcome.reason)


def test_a_weak_estimate_shrinks_as_far(root):
    outcome = kb.crosscheck(
        "path", f"{root / 'examples/buggy_route.py'}:solve", exact=True, instances=60
    )
    assert outcome.fault == "worse" and outcome.problem.board.costs.size <= 20


@pytest.mark.parametrize(("kind", "solver"), [("path", planted.route), ("amazes", planted.amazes)])
def test_a_correct_solver_passes(kind, solver):
    testing.assert_agrees(spec(solver.__name__), kind, exact=True, instances=100, max_size=10)


OURS = [
    (kind, solver.name, solver.exact)
    for kind in KINDS
    for solver in kb.list_solvers(kind)
    if solver.name != "join"  # it only counts
]


@pytest.fixture(scope="module")
def workers():
    from knightboard.workers.pool import Workers

    with Workers() as shared:
        yield shared


@pytest.mark.parametrize(
    ("kind", "name", "exact"), [x for x in OURS if x[:2] != ("amazes", "construct")]
)
def test_our_solvers_pass(workers, kind, name, exact):
    from knightboard.verification.crosschecking import CrossChecker

    family = kind_named(kind)
    # The plain searches for Klondike have no pruning, so only tiny endgames are quick.
    size = 1 if kind == "klondike" and name in ("bfs", "dfs") else min(family.largest, 5)
    solver = f"{name},restarts=3" if name in ("random-restart", "min-conflicts") else name
    asked = {"where": ["Visit(random_squares(3))"]} if name == "insertion" else {}
    checker = CrossChecker(family, solver, asked, workers, exact=exact, seed=1, time_limit=30)
    findings = checker.search(15, size, lambda done, total: None)
    assert not findings, findings[0].first.fault.reason
    assert checker.passed > checker.undecided
    assert not checker.undecided or name == family.baseline  # its rivals need not be exact


def test_the_command_shows_the_failure_and_how_to_replay_it(cli):
    flags = ["--solver", spec("fails_on_odd_seeds"), "--instances", 5]
    assert cli("crosscheck", "path", *flags).out == "fails_on_odd_seeds passed 5 path instances.\n"
    assert not Path("knightboard-failures").exists()
    ran = cli("crosscheck", "path", *flags, "--seed", 1)
    assert ran.code == 1 and "on 1x1" in ran.out and "networkx (the baseline): optimal" in ran.out
    replay = shlex.split(ran.out.rpartition("Replay: knightboard")[2])
    assert cli(*replay).code == 1


def test_giving_up_fails_only_when_exact():
    assert "gave up on 5" in str(kb.crosscheck("path", lambda problem: None, instances=5))
    with pytest.raises(AssertionError, match=r"(?s)gave up.*kb\.Problem\.from_dict"):
        testing.assert_agrees(lambda problem: None, "path", exact=True, instances=5)


def test_a_solver_that_hangs_fails():
    assert kb.crosscheck("path", spec("hangs"), max_size=1, time_limit=0.1).fault == "timeout"


def test_shrinking_keeps_what_the_settings_ask_for():
    settings = {"start": "2,1", "barrier": "both", "costs": {"L": 7}}
    problem = kb.crosscheck("path", spec("gives_up"), exact=True, instances=5, **settings).problem
    assert (problem.start, problem.barrier, problem.board.shape) == ((2, 1), "both", (3, 2))
    assert problem.board.to_dict()["costs"]["L"] == 7


@pytest.mark.slow
def test_the_outcome_does_not_depend_on_the_jobs():
    runs = [kb.crosscheck("path", spec("jumps_barriers"), instances=60, jobs=n) for n in (1, 2)]
    assert not runs[0] and runs[0] == runs[1]


def test_a_program_gets_only_problems_that_its_arguments_state(tmp_path):
    program = tmp_path / "queens.py"
    program.write_text("import sys; print({'1': '0', '4': '1 3 0 2'}.get(sys.argv[1], -1))")
    solver = f"cmd:{shlex.join([sys.executable, '-S', str(program)])} {{n}}"
    assert kb.crosscheck("queens", solver, exact=True, max_size=4).passed == 4
    assert kb.crosscheck("queens", solver, max_size=6).problem == kb.Queens(5)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("chess --solver auto", "unknown kind"),
        ("path --solver astra", "did you mean astar"),
        ("path --solver auto --closed", "no setting 'closed'"),
        ("path --solver auto --barrier some", "unknown barrier rule"),
        ("path --solver auto --start 40,40", "(40, 40)"),
        ("path --solver auto --instances 0", "at least 1"),
        ("path --solver auto --max-size 1000000", "at most"),
        ("path --solver auto --out file/x", "is not a folder"),
        ("tour --solver auto --open --closed", "exclude each other"),
        ("queens --solver join", "takes none of the generated instances"),
        ("path --solver file.py:solve", "cannot be imported"),
    ],
)
def test_bad_input(cli, words, message):
    Path("file").touch()
    Path("file.py").write_text("def solve(:")
    ran = cli("crosscheck", *words.split())
    assert ran.code == 2 and message in ran.err


def test_a_fault_is_the_same_whatever_its_squares():
    def signature(reason):
        return Fault("invalid", reason).signature()

    assert signature("step 1 from (0, 0) hits 2 walls") == signature(
        "step 12 from (3, 4) hits 1 wall"
    )
    assert signature("KH:W>F puts KH on AS") == signature("2C:3>5 puts 2C on TD")
    assert signature("step 1 lands on rock") != signature("step 1 lands on a barrier")


def test_generated_cases_hold_the_truth():
    cases = kb.generate("queens", max_size=6, placed=[], blocked=[])
    solvable = {case.problem.n: case.expected.status == "feasible" for case in cases}
    assert solvable == {1: True, 2: False, 3: False, 4: True, 5: True, 6: True}


@given(testing.boards(max_size=5, costs={"M": 9}))
def test_the_strategy_for_boards(board):
    assert max(board.shape) <= 5 and board.costs.any()
    assert set(board.costs.ravel()) <= {0, 1, 2, 5, 9}


@given(testing.problems("longest", max_size=6, start=(1, 1), piece="camel"))
def test_the_strategy_for_problems(problem):
    assert (problem.kind, problem.start, problem.piece) == ("longest", (1, 1), "camel")
    assert kb.Problem.from_dict(json.loads(problem.to_json())) == problem
