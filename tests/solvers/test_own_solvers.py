import contextlib
import functools
import json
import shlex
import shutil
import subprocess
import sys
import time

import psutil
import pytest

import knightboard as kb
from knightboard.solvers.external.choice import own_solver
from knightboard.solvers.external.source import object_hash

QUEENS = kb.Queens(4)
PATH = kb.ShortestPath(kb.Board.parse("S..\n..E"))


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


def python(code, *words):
    return "cmd:" + shlex.join([sys.executable, "-S", "-c", code, *words])


def test_a_function_gets_only_the_settings_that_it_names():
    def plain(problem):
        return [1, 3, 0, 2]

    def told(problem, *, time_limit, seed):
        return kb.Answer(stats={"seed": seed, "limit": time_limit})

    assert kb.solve(QUEENS, plain, seed=5).status == "feasible"
    assert kb.solve(QUEENS, told, seed=5, time_limit=2).stats == {"seed": 5, "limit": 2}
    assert kb.solve(QUEENS, lambda problem: None).status == "unknown"
    assert kb.solve(QUEENS, lambda problem: iter([1, 3, 0, 2])).solution == [1, 3, 0, 2]
    assert kb.solve(PATH, lambda problem: kb.solve(problem)).status == "optimal"
    assert (own_solver(plain).seeded(), own_solver(told).seeded()) == (False, True)


def test_a_function_that_changes_its_problem_changes_only_a_copy():
    def shrinks(problem):
        vars(problem)["n"] = 1
        return [0]

    with pytest.raises(kb.SolverError, match="changed the problem"):
        kb.solve(QUEENS, shrinks)
    assert QUEENS.n == 4


def test_files_and_modules_are_found_and_an_edit_is_seen(tmp_path):
    file = tmp_path / "queens_of_mine.py"
    file.write_text("def solve(problem): return [1, 3, 0, 2]")
    assert kb.solve(QUEENS, "queens_of_mine:solve").solution == [1, 3, 0, 2]
    assert kb.solve(QUEENS, "mine=queens_of_mine.py:solve").solver == "mine"
    file.write_text("def solve(problem): return [2, 0, 3, 1]")
    assert kb.solve(QUEENS, "queens_of_mine.py:solve").solution == [2, 0, 3, 1]


@pytest.mark.parametrize(
    ("solver", "words"),
    [
        ("absent.py:solve", "absent.py: no such file"),
        ("mine.py:solv", "has no function 'solv'; it has solve, greedy"),
        ("mine.py:greedy", r"takes \(board, start\)"),
        ("mine.py:", "write file.py:function"),
        ("broken.py:solve", "SyntaxError"),
        ("no_such_module:solve", "No module named"),
        ("cmd:", "needs a program"),
        ("cmd:./absent", "no program"),
        ("cmd:./mine.py", "not executable"),
        ("cmd:mine.py", r"write \./mine\.py"),
        ("cmd:echo 'open", "cannot split"),
        ("cmd:echo {start}", "has only {n}"),
        (7, "a name or a function"),
    ],
)
def test_a_bad_solver_is_bad_input(tmp_path, solver, words):
    (tmp_path / "mine.py").write_text("def solve(problem): pass\ndef greedy(board, start): pass")
    (tmp_path / "broken.py").write_text("def solve(:")
    with pytest.raises(kb.InputError, match=words):
        kb.solve(QUEENS, solver)


def test_a_program_reads_json():
    code = "import sys, json; print(json.dumps(dict(reason=sys.stdin.read())))"
    request = json.loads(kb.solve(PATH, python(code), seed=3, time_limit=20).reason)
    assert request == {"format": 1, "problem": PATH.to_dict(), "seed": 3, "time_limit": 20}


def test_a_program_gets_placeholders_and_no_shell():
    code = (
        "import sys, json; a = sys.argv; print(json.dumps(dict(reason=open(a[1]).read() + a[2])))"
    )
    result = kb.solve(PATH, python(code, "{map}", "{start} {end} {seed} $HOME; *"), seed=9)
    assert result.reason == "S..\n..E\n0,0 1,2 9 $HOME; *"


@pytest.mark.parametrize(
    ("output", "code", "status"),
    [
        ("(0,0) (1,2)", 0, "feasible"),
        ("[[0,0],[1,2]]", 0, "feasible"),
        ('{"solution": [[0,0],[1,2]], "bound": 1}', 0, "optimal"),
        ("-1", 0, "infeasible"),
        ("-1", 1, "infeasible"),
        ("{}", 0, "unknown"),
    ],
)
def test_what_a_program_may_print(output, code, status):
    assert kb.solve(PATH, python(f"print({output!r}); raise SystemExit({code})")).status == status


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("pass", "printed nothing"),
        ("print('{\"soluton\": 1}')", "unknown key 'soluton'"),
        ("import os; os.write(1, bytes([255, 0, 254]))", "no readable answer"),
        ("raise SystemExit('no map')", "exit code 1: no map"),
        ("print('0 0 1 2'); raise SystemExit(3)", "exit code 3"),
    ],
)
def test_what_a_program_may_not(code, words):
    with pytest.raises(kb.SolverError, match=words):
        kb.solve(PATH, python(code))


def test_a_program_that_overruns_is_ended_with_its_children(tmp_path):
    code = (
        "import os, time\n"
        "if not os.fork(): open('pid', 'w').write(str(os.getpid()))\n"
        "time.sleep(600)"
    )
    assert kb.solve(PATH, python(code), time_limit=0.7).status == "unknown"
    pid = int((tmp_path / "pid").read_text())
    deadline = time.monotonic() + 10
    with contextlib.suppress(psutil.NoSuchProcess):
        while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline, "the child lives on"
            time.sleep(0.02)


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_the_example_in_c(root):
    subprocess.run(
        ["cc", "-Wall", "-Werror", "-o", "q", root / "examples/own_solver.c"], check=True
    )
    statuses = [kb.solve(kb.Queens(n), "cmd:./q {n}").status for n in (1, 2, 3, 8)]
    assert statuses == ["feasible", "infeasible", "infeasible", "feasible"]


SOURCE = """
import functools
DEPTH = 3
NAMES = {"a", "b"}
class Search:
    def step(self): return 1
@functools.cache
def helper(n): return n and helper(n - 1)
def solve(problem, width=2):
    return [Search().step() + helper(DEPTH) for _ in NAMES]
"""


def defined(source, cell):
    names = {"__name__": "__main__"}
    exec(compile(source, cell, "exec"), names)
    return names["solve"]


def test_a_function_hashes_alike_in_another_cell():
    moved = defined("\n\nUNUSED = 1  # a comment" + SOURCE, "<cell 9>")
    assert object_hash(defined(SOURCE, "<cell 1>")) == object_hash(moved)
    assert len({object_hash(functools.partial(moved, width=x)) for x in (1, 1, 2)}) == 2


@pytest.mark.parametrize(
    ("old", "new"),
    [("= 3", "= 4"), ('"b"', '"c"'), ("return 1", "return 2"), ("n - 1", "n - 2"), ("=2", "=5")],
)
def test_an_edit_to_anything_that_a_function_uses_changes_its_hash(old, new):
    edited = defined(SOURCE.replace(old, new), "<cell 1>")
    assert object_hash(defined(SOURCE, "<cell 1>")) != object_hash(edited)


@pytest.mark.parametrize("solver", ["mine.py:solve", f"cmd:{sys.executable} mine.py"])
def test_a_file_hashes_with_the_neighbours_that_it_imports(tmp_path, solver):
    (tmp_path / "mine.py").write_text("def solve(problem):\n    import late_helper")
    hashes = []
    for text in ("A = 1", "A = 1", "A = 2"):
        (tmp_path / "late_helper.py").write_text(text)
        hashes.append(own_solver(solver).fingerprint())
    assert hashes[0] == hashes[1] != hashes[2]


@pytest.mark.parametrize(
    ("arguments", "edited"),
    [
        ("-m core", "core.py"),
        ("-m space.core", "space/core.py"),
        ("main.py", "space/core.py"),
        ("main.py", "core.py"),
        ("run.sh", "space/core.py"),
        ("space/run.sh", "space/core.py"),
        ("--weights=weights.txt", "weights.txt"),
        ("-cp space Solver", "space/Helper.class"),
    ],
)
def test_a_program_hashes_with_the_code_that_it_starts(tmp_path, arguments, edited):
    (tmp_path / "space").mkdir()
    files = {
        "main.py": "from space.core import g",
        "space/core.py": "import core",
        "run.sh": "exec python main.py 2>> log.txt",
        "space/run.sh": 'exec python "$(dirname "$0")/core.py"',
    }
    for name in ("core.py", "weights.txt", "space/Solver.class", "space/Helper.class", *files):
        (tmp_path / name).write_text(files.get(name, ""))
    hashes = []
    for name in ("log.txt", "log.txt", edited):
        with open(tmp_path / name, "a") as file:
            file.write("\n# more")
        hashes.append(own_solver(f"cmd:{sys.executable} {arguments}").fingerprint())
    assert hashes[0] == hashes[1] != hashes[2]
