import csv
import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import knightboard as kb

WATER = """source = "One landing on water."
[problem]
kind = "path"
board.rows = ["...", "..W"]
[expect]
objective = 2
"""
DETOUR = """source = "Six plain moves, or two with one onto lava that costs 9."
[problem]
kind = "path"
end = [2, 0]
board = { rows = ["...", "..L", "..."], costs = { L = 9 } }
[expect]
objective = 6
"""


@pytest.fixture
def planted(root):
    return lambda name: f"{name}={root / 'tests/helpers/planted.py'}:{name}"


def rows_of(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def test_every_solver_that_applies_runs(cli):
    Path("water.toml").write_text(WATER)
    assert cli("verify", "water.toml", "--csv", "out.csv").code == 0
    assert [row["solver"] for row in rows_of("out.csv")] == [
        x.name
        for x in kb.list_solvers("path")
        if x.name != "insertion"  # it needs waypoints
    ]


def test_a_case_that_is_too_wide_for_frontier_passes(cli):
    assert cli("tour", "30", "--closed", "--save-case", "wide.json").code == 0
    assert cli("verify", "wide.json", "--csv", "out.csv").code == 0
    (row,) = (x for x in rows_of("out.csv") if x["solver"] == "frontier")
    assert (row["verdict"], row["answer"]) == ("passed", "unknown")
    assert cli("verify", "wide.json", "--solver", "frontier", "--exact").code == 1


@pytest.mark.parametrize(
    ("expect", "fault"),
    [
        ("objective = 1", "worse"),
        ("objective = 3", "wrong-expectation"),
        ('status = "infeasible"', "wrong-expectation"),
    ],
)
def test_a_wrong_case_fails(cli, planted, expect, fault):
    Path("c.toml").write_text(WATER.replace("objective = 2", expect))
    ran = cli("verify", "c.toml", "--solver", planted("route"), "--exact", "--csv", "out.csv")
    assert ran.code == 1 and "FAILED c.toml" in ran.out
    assert rows_of("out.csv")[0]["fault"] == fault


def test_a_heuristic_may_fall_short_unless_held_to_exact(cli):
    Path("c.toml").write_text(DETOUR)
    assert cli("verify", ".", "--solver", "bfs").code == 0
    ran = cli("verify", ".", "--solver", "bfs", "--exact")
    assert ran.code == 1 and "bfs found a solution of 10, but the optimum is 6" in ran.out


def test_a_wrong_count_fails(cli):
    text = (
        'source = "x"\nproblem = {kind = "queens", n = 6}\nexpect = {count = 5, unique_count = 1}'
    )
    Path("c.toml").write_text(text)
    ran = cli("verify", "c.toml", "--solver", "backtracking")
    assert ran.code == 1 and "counted 4, but the count is 5" in ran.out
    assert "2 passed, 1 failed" in ran.out


def test_marking_a_class(cli, planted):
    Path("c.toml").write_text(WATER)
    Path("broken.py").write_text("def solve(:")
    solvers = [*map(planted, ["route", "gives_up", "dies", "hangs"]), "@x<&=broken.py:solve"]
    flags = [word for solver in solvers for word in ("--solver", solver)]
    outputs = ["--csv", "marks.csv", "--junit", "marks.xml"]
    assert cli("verify", "c.toml", *flags, *outputs, "--time-limit", 0.2, "--jobs", 2).code == 1
    marks = rows_of("marks.csv")
    assert [(row["solver"], row["verdict"], row["fault"]) for row in marks] == [
        ("route", "passed", ""),
        ("gives_up", "passed", ""),
        ("dies", "failed", "crashed"),
        ("hangs", "failed", "timeout"),
        ("'@x<&", "failed", "crashed"),
    ]
    assert "SyntaxError" in marks[-1]["reason"]
    report = ElementTree.parse("marks.xml").getroot()
    assert (report.get("tests"), report.get("failures")) == ("5", "3")
    assert len(report.findall("testsuite/testcase/failure")) == 3


def test_a_shipped_set_holds_a_solver_of_ones_own(cli, planted):
    assert cli("verify", "path", "--solver", planted("route"), "--exact").code == 0
    ran = cli("verify", "path", "--solver", planted("jumps_barriers"))
    assert ran.code == 1 and "FAILED path/barrier-wall" in ran.out


def test_a_program_skips_shipped_cases_that_it_cannot_be_told(cli):
    ran = cli("verify", "queens-rules", "--solver", f"cmd:'{sys.executable}' -V {{n}}")
    assert ran.code == 2 and "cannot state this problem" in ran.err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["."], "no case was found"),
        (["nowhere"], "no such file or folder"),
        (["path", "--solver", "astra"], "did you mean astar"),
        (["path", "--solver", "missing.py:solve"], "no such file"),
        (["path", "--solver", "a=bfs", "--solver", "a=dfs"], "two solvers are called a"),
        (["path", "--csv", "no/out.csv"], "does not exist"),
        (["path", "--csv", "x", "--junit", "x"], "already uses that file"),
        (["path", "--time-limit", "0"], "positive number"),
    ],
)
def test_bad_input(cli, words, message):
    ran = cli("verify", *words)
    assert ran.code == 2 and message in ran.err


@pytest.mark.parametrize("suffix", [".toml", ".json"])
@pytest.mark.parametrize(
    "words",
    [("path", "4x5"), ("path", "2"), ("queens", "6", "--count"), ("tour", "3x4"), ("queens", 3)],
)
def test_a_saved_case_holds_the_answer(cli, words, suffix):
    from knightboard.verification.case_files import read_case

    result = json.loads(cli(*words, "--json", "--save-case", f"c{suffix}").out)
    case = read_case(f"c{suffix}")
    assert case.problem.to_dict() == result["problem"]
    for key in result.keys() & {"status", "objective", "count", "solution"}:
        assert getattr(case.expected, key) == result[key]
    assert "exists already" in cli(*words, "--save-case", f"c{suffix}").err


def test_only_a_proof_is_saved(cli, planted):
    Path("m.txt").write_text("S.WL\n.L..\n..WE\n")
    assert (
        "not proved optimal" in cli("path", "m.txt", "--solver", "dfs", "--save-case", "c.toml").err
    )
    assert cli("queens", 3, "--solver", "steepest", "--save-case", "c.toml").code == 3
    ran = cli("path", "8", "--solver", planted("false_infeasible"), "--save-case", "c.toml")
    assert ran.code == 1 and "but the optimum is 6" in ran.err
    assert not Path("c.toml").exists()


def test_stored_results_are_checked_again(cli):
    route = json.loads(cli("path", "3", "--end", "1,2", "--json").out)
    count = json.loads(cli("queens", 6, "--count", "--json").out)
    long_way = [[0, 0], [1, 2], [0, 0], [1, 2]]
    empty = route | dict.fromkeys(["solution", "objective", "bound"])
    stored = {
        "route": (route, ""),
        "count": (count, ""),
        "partial": (count | {"count": 3, "complete": False}, ""),
        "miscount": (count | {"count": 3}, "wrong-count"),
        "objective": (route | {"objective": 0}, "invalid"),
        "solution": (route | {"solution": [[0, 0], [1, 1]]}, "invalid"),
        "optimal": (route | {"solution": long_way, "objective": 3, "bound": None}, "false-optimal"),
        "bound": (empty | {"status": "unknown", "bound": 2}, "false-bound"),
        "none": (empty | {"status": "infeasible"}, "false-infeasible"),
    }
    for name, (data, _) in stored.items():
        Path(f"{name}.json").write_text(json.dumps(data))
    assert cli("verify", ".", "--csv", "out.csv").code == 1
    found = {row["case"]: row["fault"] for row in rows_of("out.csv")}
    assert found == {f"{name}.json": fault for name, (_, fault) in stored.items()}


def test_a_claim_too_hard_to_confirm_is_not_passed(cli):
    claim = {"problem": kb.Queens(20, blocked=[(0, 0)]).to_dict(), "count": 10**9, "complete": True}
    Path("r.json").write_text(json.dumps(claim | {"solver": "mine"}))
    ran = cli("verify", "r.json", "--time-limit", 0.02)
    assert ran.code == 3 and "UNCONFIRMED r.json" in ran.out


def test_generated_cases_repeat_and_verify(cli, planted):
    for folder in ("a", "b"):
        assert cli("generate", "path", "--instances", 6, "--seed", 4, "--out", folder).code == 0
    files = [{x.name: x.read_text() for x in Path(folder).iterdir()} for folder in "ab"]
    assert files[0] == files[1] and len(files[0]) == 12
    assert "6 passed" in cli("verify", "a", "--solver", planted("route"), "--exact").out
    assert cli("path", "a/path-4-006.json").code in (0, 1)
    ran = cli("generate", "path", "--instances", 5, "--seed", 4, "--out", "a")
    assert ran.code == 2 and "exists and differs" in ran.err
