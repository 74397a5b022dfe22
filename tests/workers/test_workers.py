import multiprocessing
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

import knightboard as kb
from knightboard.support.notices import notify
from knightboard.workers import worker
from knightboard.workers.pool import Task, Workers

PROBLEM = kb.ShortestPath(kb.Board.empty(4, 4), (0, 0), (3, 3))
ROUTE = [[0, 0], [1, 2], [3, 3]]


@pytest.fixture(scope="module")
def workers():
    with Workers(1) as pool:
        yield pool


def one(workers, solver, **settings):
    [(_, row)] = workers.run([Task(PROBLEM, solver, **settings)])
    return row


def gone(pid):
    deadline = time.monotonic() + 10
    while time.monotonic() < deadline:
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.02)
    return False


def moody(problem, seed):
    """One fault to a seed, and a right answer for seed 0."""
    if seed == 1:
        time.sleep(600)
    if seed == 2:
        sum(range(10**12))  # never lets go of the GIL
    if seed == 3:
        hoard = bytearray(b"x") * 300_000_000
        time.sleep(len(hoard))
    if seed == 4:
        raise ZeroDivisionError("no luck")
    if seed == 5:
        os._exit(7)
    if seed == 6:
        os.kill(os.getpid(), signal.SIGKILL)
    if seed == 7:
        object.__setattr__(problem, "end", (1, 2))
        return ROUTE[:2]
    if seed == 8:
        return [(0, 0), (3, 3)]
    if seed == 9:
        sys.exit(0)
    if seed == 10:
        bytearray(10**15)
    if seed == 11:
        raise KeyboardInterrupt
    if seed == 12:
        time.sleep(0.55)
    return ROUTE


@pytest.mark.parametrize(
    ("seed", "limits", "outcome", "words"),
    [
        (1, {"time_limit": 0.1}, "timeout", "time limit of 0.1 s"),
        (2, {"time_limit": 0.1}, "timeout", "time limit of 0.1 s"),
        (3, {"memory_limit": 50}, "memory", "its 50 MB"),
        (4, {}, "crashed", "ZeroDivisionError: no luck ("),
        (5, {}, "crashed", "exit code 7"),
        (6, {}, "crashed", "SIGKILL"),
        (7, {}, "invalid", "changed the problem"),
        (8, {}, "invalid", "invalid solution"),
        (9, {}, "crashed", "SystemExit"),
        (10, {}, "memory", "out of memory"),
        (11, {}, "crashed", "KeyboardInterrupt"),
        (12, {"time_limit": 0.2}, "timeout", "time limit"),
    ],
)
def test_a_fault_costs_one_run(workers, seed, limits, outcome, words):
    tasks = [Task(PROBLEM, moody, seed, **limits), Task(PROBLEM, moody)]
    faulty, following = (row for _, row in workers.run(tasks))
    assert (faulty["outcome"], faulty["status"]) == (outcome, "unknown")
    assert words in faulty["message"]
    assert (following["outcome"], following["solution"]) == ("ok", ROUTE)


def test_an_invalid_row_keeps_the_solution_and_the_reason(workers):
    row = one(workers, moody, seed=8)
    assert row["solution"] == [[0, 0], [3, 3]]
    assert row["reason"] == kb.check(PROBLEM, row["solution"]).reason


def test_a_built_in_solver_gives_its_result(workers):
    row = one(workers, "best=networkx", time_limit=5, memory_limit=30)
    assert (row["solver"], row["status"], row["objective"]) == ("best", "optimal", 2)
    assert row["trace"][-1][1:] == [2, 2]


def test_imports_are_off_the_clock_and_threads_are_fixed(workers, tmp_path):
    (tmp_path / "slow_helper.py").write_text("import time\ntime.sleep(0.8)")
    (tmp_path / "mine.py").write_text(
        "import os, knightboard as kb\n"
        "def solve(problem):\n"
        "    import slow_helper\n"
        "    return kb.Answer(reason=os.environ['OMP_NUM_THREADS'])"
    )
    row = one(workers, f"{tmp_path}/mine.py:solve", time_limit=0.2, threads=3)
    assert (row["outcome"], row["reason"]) == ("ok", "3")
    assert row["seconds"] < 0.4


def test_an_import_leaves_no_trace_of_the_stopped_clock(workers, tmp_path):
    (tmp_path / "late.py").write_text("import time\ntime.sleep(0.8)")
    (tmp_path / "mine.py").write_text(
        "import importlib, knightboard as kb\n"
        "def solve(problem):\n"
        "    late = importlib.import_module('late')\n"
        "    loaders = {type(x).__name__ for x in (late.__loader__, late.__spec__.loader)}\n"
        "    return kb.Answer(reason=' '.join(loaders))"
    )
    row = one(workers, f"{tmp_path}/mine.py:solve")
    assert row["reason"] == "SourceFileLoader"
    assert row["seconds"] < 0.8


def test_what_a_built_in_solver_pays_once_is_off_the_clock(workers):
    def successors(state):
        if not os.environ.get("HAS_PAID"):
            os.environ["HAS_PAID"] = "yes"
            time.sleep(0.5)
        return [("on", state + 1, 1)]

    [(_, row)] = workers.run([Task(kb.StateSpace(0, successors, lambda state: state == 3), "bfs")])
    assert row["objective"] == 3
    assert row["seconds"] < 0.5


def test_a_warm_up_does_none_of_the_work_of_a_checkpoint(workers, tmp_path):
    direct = kb.count(kb.Queens(9), f"join,checkpoint={tmp_path}/direct.jsonl")
    task = Task(kb.Queens(9), f"join,checkpoint={tmp_path}/count.jsonl", count=True)
    [(_, row)] = workers.run([task])
    assert (row["count"], row["stats"]) == (352, direct.stats)


def test_only_our_notices_reach_the_terminal_and_each_once(capfd):
    def talks(problem):
        print("junk " * 100_000, flush=True)
        print("knightboard: an impostor", file=sys.stderr)
        for _ in range(2):
            notify("compiling")

    with Workers(1) as pool:  # started here, so that it inherits the captured streams
        assert one(pool, talks)["outcome"] == "ok"
    assert capfd.readouterr() == ("", "knightboard: compiling\n")


def forks(problem, seed):
    """Holds 40 MB, which eight children share. Each adds `seed` MB of its own."""
    shared = b"x" * 40_000_000
    for _ in range(8):
        if not os.fork():
            own = b"x" * seed * 1_000_000
            time.sleep(1.5)
            os._exit(len(own) < 0)
    for _ in range(8):
        os.wait()
    return shared and ROUTE


def idles_in_a_pool(problem):
    with multiprocessing.get_context("fork").Pool(8):
        time.sleep(1.3)
    return ROUTE


FORKING_PROGRAM = "import os, time; x = b'x' * {}_000_000; os.fork(); os.fork(); time.sleep(1.3)"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says how pages are shared")
@pytest.mark.parametrize(
    ("solver", "seed", "is_over"),
    [
        (idles_in_a_pool, 0, False),
        (forks, 0, False),
        (forks, 20, True),
        (f'cmd:{sys.executable} -c "{FORKING_PROGRAM.format(50)}; print(-1)"', 0, False),
        (f'cmd:{sys.executable} -c "{FORKING_PROGRAM.format(200)}"', 0, True),
    ],
    ids=["idle pool", "shared", "private", "small program", "large program"],
)
def test_a_page_that_processes_share_counts_once(workers, solver, seed, is_over):
    row = one(workers, solver, seed=seed, memory_limit=100)
    assert (row["outcome"] == "memory") == is_over, row["message"]
    assert is_over or row["seconds"] > 1


def test_two_solvers_keep_their_own_neighbours(workers, tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "helper.py").write_text(f"NAME = {name!r}")
        (tmp_path / name / "mine.py").write_text(
            "import helper, knightboard as kb\ndef solve(p): return kb.Answer(reason=helper.NAME)"
        )
        assert one(workers, f"{tmp_path / name}/mine.py:solve")["reason"] == name


def test_an_import_that_hangs_is_waited_for_once(workers, tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "LOAD_SECONDS", 0.5)
    (tmp_path / "stuck.py").write_text("import time\ntime.sleep(600)")
    rows = [one(workers, f"{tmp_path}/stuck.py:solve")]
    monkeypatch.setattr(worker.Worker, "begin", lambda *_: pytest.fail("it was tried again"))
    rows.append(one(workers, f"{tmp_path}/stuck.py:solve"))
    assert {(row["outcome"], "still loading" in row["message"]) for row in rows} == {
        ("timeout", True)
    }


@pytest.mark.parametrize(
    ("code", "limits", "outcome"),
    [
        ("import time; time.sleep(600)", {"time_limit": 0.1}, "timeout"),
        ("import time; x = b'x' * 200_000_000; time.sleep(600)", {"memory_limit": 50}, "memory"),
        ("print('Hello, world')", {}, "invalid"),
        ("while True: print('x' * 99999)", {}, "invalid"),
        ("import os; os.kill(os.getpid(), 9)", {}, "crashed"),
    ],
)
def test_a_faulty_program_costs_one_run(workers, code, limits, outcome):
    assert one(workers, f'cmd:{sys.executable} -c "{code}"', **limits)["outcome"] == outcome


def test_what_a_solver_starts_ends_with_the_workers():
    def starts(problem):
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        return kb.Answer(stats={"child": child.pid, "worker": os.getpid()})

    with Workers(1) as pool:
        pids = one(pool, starts)["stats"].values()
    assert [gone(pid) for pid in pids] == [True, True]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a worker needs the GIL to notice")
@pytest.mark.parametrize("solver", ["stuck.py:solve", f"cmd:{sys.executable} stuck.py"])
def test_no_process_outlives_a_killed_parent(tmp_path, solver):
    (tmp_path / "stuck.py").write_text(
        "import os, pathlib\n"
        "def solve(problem):\n"
        "    pathlib.Path('draft').write_text(str(os.getpid())); os.rename('draft', 'pid')\n"
        "    sum(range(10**12))\n"
        "if __name__ == '__main__': solve(None)"
    )
    script = (
        "import knightboard as kb\n"
        "from knightboard.workers.pool import Task, Workers\n"
        f"list(Workers(1).run([Task(kb.ShortestPath(kb.Board.empty(4)), {solver!r})]))"
    )
    parent = subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path)
    try:
        while not (tmp_path / "pid").exists():
            assert parent.poll() is None
            time.sleep(0.02)
        family = [process.pid for process in psutil.Process(parent.pid).children(recursive=True)]
    finally:
        parent.kill()
        parent.wait()
    assert int((tmp_path / "pid").read_text()) in family
    assert all(gone(pid) for pid in family)


def test_leaving_a_run_early_does_not_leak_rows_into_the_next():
    with Workers(2) as pool:
        next(pool.run(Task(PROBLEM, "networkx", seed) for seed in range(10**9)))
        done = list(pool.run(Task(PROBLEM, "auto", seed) for seed in range(50)))
    assert sorted(row["seed"] for _, row in done) == list(range(50))
    assert all((row["solver"], row["seed"]) == ("auto", task.seed) for task, row in done)


def test_numba_looks_for_its_extensions_off_the_clock():
    """It does so at the first call of any kernel, before it takes its compiler's lock."""
    script = (
        "import importlib.metadata as metadata, time, knightboard as kb\n"
        "look = metadata.entry_points\n"
        "def slowly(**wanted): print('looked'); time.sleep(0.5); return look(**wanted)\n"
        "metadata.entry_points = slowly\n"
        "print(kb.solve(kb.ShortestPath(kb.Board.empty(300)), 'dijkstra').seconds < 0.5)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == ["looked", "True"], done.stderr
