"""Marking programs that were written without a thought for knightboard."""

import csv
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import knightboard as kb
from knightboard.problems.kinds import kind_of
from knightboard.verification.cases import save_proved
from knightboard.verification.replies import as_row, heard
from knightboard.workers.task import Task, empty_row

PROGRAMS = Path(__file__).parent / "programs"
CORRECT = {
    "py from-1": {"from-1"},
    "py no-start": {"no-start"},
    "py chess": set(),
    "py json": set(),
    "c xy": {"from-1", "xy"},
    "c one-teleport": {"one-teleport"},
}
READINGS = {
    "py lava-4": {"costs": {"L": 4}},
    "py optional": {"teleport": "optional"},
    "c both": {"barrier": "both"},
    "c moves": {"minimize": "moves"},
}
BUGGY = ["py greedy", "c off-by-one"]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    if not (compiler := shutil.which("cc")):
        pytest.skip("needs a C compiler")
    built = tmp_path_factory.mktemp("programs") / "route"
    subprocess.run([compiler, "-o", built, PROGRAMS / "route.c"], check=True)
    commands = {"c": [str(built)], "py": [sys.executable, "-S", str(PROGRAMS / "route.py")]}

    def command(name):
        language, style = name.split()
        return f"cmd:{shlex.join([*commands[language], style])} {{map}} {{start}} {{end}}"

    return command


def hold(marks, names):
    for name in names:
        mark = marks[name]
        if name in CORRECT:
            assert (mark.passed, mark.reading, mark.faults) == (mark.total, None, []), name
            assert mark.notation == CORRECT[name]
        elif name in READINGS:
            assert mark.passed < mark.total and mark.reading == READINGS[name], name
            assert f"right on all {mark.total} if" in mark._if and not mark.notation
            assert all(fault.explained for fault in mark.faults)
        else:
            assert mark.passed < mark.total and mark.reading is None, name
            fault = mark.faults[0]
            assert fault.problem.board.costs.size <= 30 and not fault.corner
            right = kb.check(fault.problem, fault.expected)
            assert right and kb.check(fault.problem, fault.solution).objective != right.objective
        assert sum(fault.count for fault in mark.faults) == mark.total - mark.passed


@pytest.mark.slow
def test_twelve_programs_with_no_adapter_and_no_flag(program):
    names = [*CORRECT, *READINGS, *BUGGY]
    marks = kb.grade("path", {name: program(name) for name in names})
    assert {mark.total for mark in marks.values()} == {60}
    hold(marks, names)


@pytest.mark.slow
def test_readings_combine_with_each_other_and_with_a_notation(program):
    marks = kb.grade("path", [program("c xy,both,moves"), program("py pays")])
    mixed, pays = marks.values()
    assert mixed.notation == {"from-1", "xy"}
    assert mixed.reading == {"barrier": "both", "minimize": "moves"}
    assert pays.passed == 60 and pays.reading == {"pay_start": True} and pays.notes


def test_a_small_class(program, cli):
    names = ["c xy", "c both", "c off-by-one"]
    hostile = "=HYPERLINK(1)<script>"
    solvers = {name: program(name) for name in names}
    solvers |= {hostile: "cmd:echo <img src=x> 1", "gone": "cmd:./gone {map}"}
    marks = kb.grade("path", solvers, instances=12, max_size=6, out="out")
    hold(marks, names)
    assert "no program './gone'" in marks["gone"].error and marks["gone"].rate == 0
    [unread] = marks[hostile].faults
    assert (unread.fault, unread.count, unread.output) == ("unreadable", 12, "<img src=x> 1\n")
    with open("out/marks.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows] == [*names, f"'{hostile}", "gone"]
    assert (rows[0]["passed"], rows[0]["notation"]) == ("12", "from-1,xy")
    page = Path("out/marks.html").read_text()
    assert page.count("<section") == 5 and "&lt;img src=x&gt;" in page
    assert "<script" not in page and "<img src=x" not in page
    assert "expected: the optimum is" in str(marks)


ROUTE = kb.ShortestPath(kb.Board.empty(3), (0, 0), (1, 2))


def read(text, code=0, complaint="", notation=(), problem=ROUTE):
    run = empty_row(Task(problem, None), "a", "ok", None, 0.0)
    run["stats"] = {"printed": text, "code": code, "complaint": complaint}
    row = as_row(heard(problem, run), problem, frozenset(notation))
    return row["status"] if row["outcome"] == "ok" else row["outcome"]


@pytest.mark.parametrize(
    "text",
    ["None", "[]", "-1", "Path: []", "no way", "No route from (0, 0) to (1, 1)", '{"path": null}'],
)
def test_the_usual_ways_to_say_that_there_is_no_route(text):
    assert read(text) == read(text, 1) == "infeasible"


def test_a_crash_or_a_wrong_route_is_no_way_to_say_so():
    assert read("", 1, "no path") == "infeasible"
    assert read("", 2, "python: can't open file 'a.py': No such file") == "crashed"
    assert read("Searching", 1, "KeyError: (0, 0)") == read("None", -11) == "crashed"
    assert read("(0,0) (1,2)", 1) == "crashed"
    assert read("Teleports not used\n(0,0) (1,1) (1,2)") == "invalid"
    assert read("Route:\n(0,0)\n(1,1)") == "invalid"
    assert read("Route:\n0 0 1") == "unreadable"
    assert read("Teleports not used\n(0,0) (1,2)") == "feasible"


def test_a_route_of_one_square():
    stay = kb.ShortestPath(ROUTE.board, (1, 2), (1, 2))
    assert read("[1,2]", problem=stay) == "feasible"
    assert read("[]", problem=stay, notation=["no-start"]) == "feasible"
    assert read("None", problem=stay, notation=["no-start"]) == "infeasible"
    assert read("[]", problem=stay) == "infeasible"


def write_cases(problems):
    Path("cases").mkdir()
    for at, problem in enumerate(problems):
        save_proved(f"cases/{at}.json", kb.solve(problem))


def test_a_folder_with_corner_cases_apart_and_no_lucky_notation(cli):
    board = kb.Board.empty(3)
    ends = [(1, 2), (2, 1), (2, 2), (0, 1), (0, 0), (1, 1)]
    write_cases(kb.ShortestPath(board, (0, 0), end) for end in ends)

    def careless(problem):
        route = kb.solve(problem, "networkx").solution
        if problem.end == (1, 2):
            return [(column, row) for row, column in route]
        return route if len(route) > 1 else None

    marks = kb.grade("cases", [careless, "cmd:true"])
    mark, mute = marks.values()
    assert (mark.passed, mark.total, mark.corner_passed, mark.corner_total) == (3, 6, 0, 2)
    assert not mark.notation and mark.reading is None
    found = [(x.fault, x.corner) for x in mark.faults]
    assert found == [
        ("invalid", None),
        ("false-infeasible", "same-ends"),
        ("crashed", "unreachable"),
    ]
    assert mute.passed == 0

    ran = cli("grade", "cases", "--solver", "networkx", "--without", "same-ends,unreachable")
    assert ran.code == 0 and "4/4" in ran.out and Path("knightboard-marks/marks.html").exists()
    ran = cli("verify", "cases/0.json", "--solver", "cmd:echo -1")
    assert ". . ." in ran.out and "expected: the optimum is 1\n    (0,0) (1,2)" in ran.out
    for words, cause in [
        (["paths"], "no folder and no kind"),
        (["cases", "--barrier", "both"], "barrier is for generated cases"),
        (["path", "--without", "lava"], "same-ends"),
    ]:
        ran = cli("grade", *words, "--solver", "networkx")
        assert ran.code == 2 and cause in ran.err


def test_a_heuristic_is_marked_on_its_rate(cli):
    write_cases([kb.Queens(4)])
    Path("cases/3.toml").write_text(
        'source = "known"\nproblem = {kind = "queens", n = 3}\nexpect.status = "infeasible"'
    )

    def climb(problem, seed):
        return [[2, 4, 1, 3], [1, 4, 2, 3], None, [1, 2]][seed]

    mark = kb.grade("cases", climb, heuristic=True, seeds=4)["climb"]
    assert (mark.passed, mark.unsolved, mark.total, mark.notation) == (1, 2, 4, {"from-1"})
    assert [(x.fault, x.count) for x in mark.faults] == [("invalid", 1)]


def test_a_printed_dead_end_is_not_solved(cli):
    write_cases([kb.Tour(kb.Board.empty(3, 4))])
    stuck = r"cmd:printf '0 -1 -1 -1\n-1 -1 1 -1\n2 -1 -1 -1\n'"
    [mark] = kb.grade("cases", stuck, heuristic=True).values()
    assert (mark.unsolved, mark.total, mark.faults) == (1, 1, [])


def test_what_an_honest_heuristic_may_leave():
    tour = kb.Tour(kb.Board.empty(3, 4))
    for problem, solution, is_attempt in [
        (ROUTE, [(0, 0), (2, 1)], True),
        (ROUTE, [(0, 0), (1, 1)], False),
        (tour, [(0, 0), (1, 2), (2, 0)], True),
        (tour, [(0, 0), (1, 2), (0, 0)], False),
        (tour, [[1, 0, 0, 0], [0, 0, 2, 0], [3, 0, 0, 0]], True),
        (tour, [[1, 0, 0, 0], [0, 0, 2, 0], [3, 0, 0, 9]], False),
    ]:
        assert kind_of(problem).is_attempt(problem, solution) == is_attempt


@pytest.mark.slow
def test_a_program_that_hangs_costs_few_runs():
    [mark] = kb.grade("queens", "cmd:sleep 9", instances=30, time_limit=0.05).values()
    assert (mark.passed, mark.total) == (0, 30) and "other 24 were not run" in mark.notes[0]


def test_without_and_going_on(cli):
    without = "teleports,barriers,same-ends,unreachable"
    for case in kb.generate("path", instances=12, max_size=6, without=without):
        assert not set("TB") & set(str(case.problem.board))
        assert case.problem.start != case.problem.end and case.expected.status == "optimal"

    flags = ["path", "--solver", "cmd:echo -1", "--instances", 6, "--max-size", 3]
    assert "--without same-ends" in cli("crosscheck", *flags).out
    ran = cli("crosscheck", *flags, "--without", "same-ends,teleports")
    assert ran.code == 1 and "on 2x3" in ran.out.replace("3x2", "2x3") and "1x1" not in ran.out
    outcome = kb.crosscheck(
        "path", "cmd:echo -1", instances=12, max_size=4, keep_going=True, without="twin-ends"
    )
    assert [x.problem.start == x.problem.end for x in outcome.faults] == [False, True]
    assert outcome.passed + sum(x.count for x in outcome.faults) == 12
    assert "Corner case: the start is the end" in str(outcome)
