import errno
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import knightboard as kb
from knightboard.experiments.storage.journal import Journal

SOLVER = """\
import os, random, time
def solve(problem, seed):
    with open("calls", "a") as calls:
        print(os.getpid(), file=calls)
    time.sleep(0.01)
    return random.choice([[1, 3, 0, 2], [2, 0, 3, 1], None])
"""
SEEDS = 60
COMMAND = ["compare", "queens", "4", "--solver", "mine.py:solve", "--out", "out", "--seeds"]


@pytest.fixture(autouse=True)
def in_a_folder_with_a_solver(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(SOLVER)
    Path("calls").touch()


@pytest.fixture(autouse=True)
def without_the_page(monkeypatch):
    """Drawing the report takes longer than anything that these tests look at."""
    from knightboard.reports.comparison import page

    monkeypatch.setattr(page, "write_report", lambda runs, path: path.touch())


@pytest.fixture(scope="module")
def left_alone():
    """What the solver answers for each seed, given that a worker seeds `random` with it."""
    answers = [[1, 3, 0, 2], [2, 0, 3, 1], None]
    return [(seed, "ok", random.Random(seed).choice(answers)) for seed in range(SEEDS)]


def compare(solvers="mine.py:solve", **settings):
    return kb.compare({"queens 4": kb.Queens(4)}, solvers, **{"out": "out", **settings})


def stored(folder="out"):
    return [json.loads(line) for line in Path(folder, "runs.jsonl").read_text().splitlines()]


def essence(rows):
    return [(row["seed"], row["outcome"], row["solution"]) for row in rows]


def calls():
    return len(Path("calls").read_text().split())


def started(*words, **settings):
    command = [sys.executable, "-m", "knightboard", *map(str, words)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **settings)


def wait_for_calls(process, number):
    while calls() < number:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.003)


def test_without_out_nothing_is_written_and_only_seeded_solvers_repeat():
    solvers = ["construct", lambda problem: None, lambda problem, seed: None]
    with pytest.warns(UserWarning, match="<lambda> takes no seed") as warned:
        comparison = kb.compare([kb.Queens(4)], solvers, seeds=[5, 3])
    assert [warning.filename for warning in warned] == [__file__]
    assert [(row["solver"], row["seed"]) for row in comparison.runs] == [
        ("construct", 0),
        ("<lambda>", 0),
        ("<lambda> #2", 3),
        ("<lambda> #2", 5),
    ]
    assert sorted(os.listdir()) == ["calls", "mine.py"]


def test_only_what_is_missing_or_changed_runs_again():
    first = compare(seeds=2).runs
    assert (compare(seeds=2).runs, calls()) == (first, 2)
    wider = compare(["mine.py:solve", "construct"], seeds=3).runs
    assert (wider[:2], len(wider), calls()) == (first, 4, 3)
    compare(time_limit=5)
    assert (len(stored()), calls()) == (1, 4)
    assert (compare(seeds=2).runs, calls()) == (first, 4)  # set aside meanwhile, and not lost
    compare(seeds=2, fresh=True)
    assert calls() == 6
    Path("mine.py").write_text(SOLVER + "# edited\n")
    assert (compare(seeds=2).runs, calls()) == (stored(), 8)


def test_a_half_written_line_is_one_missing_run(left_alone):
    compare(seeds=3)
    Path("out/runs.jsonl").write_bytes(Path("out/runs.jsonl").read_bytes()[:-40])
    assert len(kb.load_runs("out").runs) == 2
    compare(seeds=3)
    assert (essence(stored()), calls()) == (left_alone[:3], 4)


def test_killed_at_random_moments_it_ends_as_one_left_alone(left_alone):
    moments = random.Random(0)
    for jobs, how in ((1, signal.SIGKILL), (2, signal.SIGINT), (2, signal.SIGKILL)):
        with started(*COMMAND, SEEDS, "--jobs", jobs) as process:
            wait_for_calls(process, calls() + moments.randrange(3, 9))
            family = psutil.Process(process.pid).children(recursive=True)
            time.sleep(moments.random() / 100)
            process.send_signal(how)
            message = process.stderr.read()
        if how == signal.SIGINT:
            assert process.returncode == 130
            assert "the same command does the rest" in message and "Traceback" not in message
        _, alive = psutil.wait_procs(family, 0.3)
        assert [x for x in alive if x.is_running() and x.status() != psutil.STATUS_ZOMBIE] == []
    assert 0 < len(kb.load_runs("out").runs) < SEEDS
    compare(seeds=SEEDS, jobs=2)
    assert essence(stored()) == left_alone
    assert calls() <= SEEDS + 9  # a kill takes the runs under way, and one that was just stored


def test_a_full_disk_keeps_the_runs_so_far(left_alone):
    resource = pytest.importorskip("resource")

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    quiet = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    with started(*COMMAND, 20, preexec_fn=small_disk, env=quiet) as process:
        assert "make room and repeat the command" in process.stderr.read()
    assert process.returncode == 2
    assert 3 < len(stored()) < 20
    assert essence(compare(seeds=20).runs) == left_alone[:20]
    assert calls() <= 22


def test_a_second_comparison_on_one_folder_is_refused():
    with Journal("out"), started("compare", "queens", 4, "--out", "out") as process:
        assert "another comparison is writing here" in process.stderr.read()
    assert process.returncode == 2


def test_a_folder_on_a_file_system_without_locks_is_still_written(monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)
    kb.compare(kb.Queens(4), ["construct"], out="out")
    assert [run["outcome"] for run in stored()] == ["ok"]


def test_on_dask_with_a_worker_killed_in_mid_run(left_alone):
    distributed = pytest.importorskip("distributed")
    settings = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    killer = f"""
    if seed == 7 and not os.path.exists("killed"):
        open("killed", "w").close()
        os.kill(os.getppid(), 9)
        time.sleep(600)
    if seed == {SEEDS}:
        time.sleep(600)
    time.sleep"""
    Path("mine.py").write_text(SOLVER.replace("\n    time.sleep", killer))
    with distributed.LocalCluster(n_workers=2, silence_logs=50, **settings) as cluster:
        compare(seeds=5, time_limit=1)
        rows = compare(seeds=SEEDS + 1, time_limit=1, scheduler=cluster.scheduler_address).runs
        pids = {int(pid) for pid in Path("calls").read_text().split()}
        alive = [psutil.Process(pid) for pid in pids if psutil.pid_exists(pid)]
        assert [x for x in alive if x.status() != psutil.STATUS_ZOMBIE] == []
    assert essence(rows) == essence(stored()) == [*left_alone, (SEEDS, "timeout", None)]
    assert Path("killed").exists() and calls() <= SEEDS + 4


def test_folders_merge_and_are_checked_against_each_other():
    compare({"denier": lambda problem: kb.Answer(status="infeasible")}, out="a")
    compare("construct", out="b")
    kb.compare({"queens 4": kb.Queens(4), "five": kb.Queens(5)}, "construct", time_limit=3, out="c")
    shutil.copytree("b", "copy")
    merged = kb.load_runs("a", "b", "copy", "c")
    assert [(row["instance"], row["solver"], row["outcome"]) for row in merged.runs] == [
        ("queens 4", "denier", "contradicted"),
        ("queens 4", "construct", "ok"),
        ("queens 4", "construct (c)", "ok"),
        ("five", "construct (c)", "ok"),
    ]
    assert merged.instances["five"] == kb.Queens(5)


def test_the_stored_sample_opens(root):
    comparison = kb.load_runs(root / "tests/formats/comparison")
    assert comparison.runs == stored(root / "tests/formats/comparison")
    assert [row.get("count", row.get("objective")) for row in comparison.runs] == [2, 2]
    assert list(comparison.instances.values())[1] == kb.Queens(4)


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("runs.jsonl", '"format": 1', '"format": 2', "line 1.*upgrade"),
        ("runs.jsonl", '"seed": 0', '"seed": "0"', "line 1: not a stored run"),
        ("runs.jsonl", "{", "", "line 1: not a stored run"),
        ("runs.jsonl", '"path 4"', '"path 5"', "does not know the run"),
        ("comparison.json", '"format": 1', '"format": 2', "upgrade"),
        ("comparison.json", '"solvers"', '"solver"', "is damaged"),
    ],
)
def test_a_damaged_folder_is_named(root, file, old, new, words):
    shutil.copytree(root / "tests/formats/comparison", "out")
    Path("out", file).write_text(Path("out", file).read_text().replace(old, new, 1))
    with pytest.raises(kb.InputError, match=words):
        kb.load_runs("out")


def test_the_command_fails_on_a_false_claim_and_on_a_regression(cli):
    Path("mine.py").write_text("def solve(problem): return [1, 3, 0, 2]")
    words = ["compare", "queens", 4, "--solver", "mine.py:solve", "--solver", "construct"]
    assert cli(*words).code == 0
    written = {"comparison.json", "runs.jsonl", "runs.csv", "report.html"}
    assert written <= set(os.listdir("knightboard-runs"))
    Path("mine.py").write_text(
        "import knightboard as kb\ndef solve(problem): return kb.Answer(status='infeasible')"
    )
    ran = cli(*words, "--out", "new", "--baseline", "knightboard-runs")
    assert ran.code == 1
    assert "FAILED: mine.py:solve has a new wrong answer" in ran.out
    assert [row["outcome"] for row in stored("new")] == ["contradicted", "ok"]


def test_a_users_solver_that_hangs_fails_the_command(cli):
    Path("mine.py").write_text("import time\ndef solve(problem): time.sleep(600)")
    ran = cli("compare", "queens", 4, "--solver", "mine.py:solve", "--time-limit", 0.05)
    assert (ran.code, "timeout" in ran.out) == (1, True)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("queens", "name at least one instance"),
        ("queen", "did you mean queens"),
        ("absent.toml", "no such file"),
        ("queens 4 --solver mine.py:absent", "no function 'absent'"),
        ("queens 4 --solver mine.py:solve --count", "only built-in solvers count"),
        ("queens 4 --closed", "no setting 'closed'"),
        ("queens-textbook --closed", "--closed goes with KIND"),
        ("queens-textbook --solver dijkstra", "no solver 'dijkstra'"),
        ("queens 4 --seeds 0", "at least 1"),
        ("queens 4 --jobs -1", "at least 0"),
        ("queens 4 --out mine.py", "is a file"),
        ("queens 4 --fail-slower", "needs --baseline"),
        ("queens 4 --baseline absent", "no such folder"),
    ],
)
def test_bad_input_stops_before_anything_is_run_or_written(cli, words, message):
    ran = cli("compare", *words.split())
    assert (ran.code, message in ran.err) == (2, True)
    assert sorted(os.listdir()) == ["calls", "mine.py"]
