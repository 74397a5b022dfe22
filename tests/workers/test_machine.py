import time
from pathlib import Path

import psutil
import pytest

import knightboard as kb
from knightboard.problems import budget
from knightboard.problems.budget import Run, available_cores
from knightboard.workers import machine, pool

UNLIMITED = "9223372036854771712"


@pytest.mark.parametrize(
    ("groups", "files", "limit"),
    [
        ("0::/", {"memory.max": "1000\n"}, 1000),
        ("0::/", {"memory.max": "max\n"}, None),
        ("0::/pod/job", {"pod/job/memory.max": "max", "pod/memory.max": "2000"}, 2000),
        ("0::/pod/job", {"pod/job/memory.max": "500", "other/memory.max": "1"}, 500),
        ("5:cpu:/\n4:memory:/docker/a:b", {"memory/memory.limit_in_bytes": "3000"}, 3000),
        ("4:memory:/job\n0::/", {"memory/job/memory.limit_in_bytes": UNLIMITED}, None),
        (None, {}, None),
    ],
)
def test_usable_memory_is_the_tightest_limit(tmp_path, groups, files, limit):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | ({"proc/self/cgroup": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert machine.usable_memory(tmp_path) == (limit or psutil.virtual_memory().total)


@pytest.mark.parametrize("limit", [None, 5000])
def test_a_run_is_stopped_before_its_container_is_full(monkeypatch, limit):
    def hoards(problem):
        hoard = b"x" * 300_000_000
        time.sleep(10)
        return hoard and None

    monkeypatch.setattr(pool, "usable_memory", lambda: 250_000_000)
    [run] = kb.compare(kb.Queens(4), [hoards], memory_limit=limit).runs
    assert (run["outcome"], run["message"]) == ("memory", "hoards ran out of memory")


def test_usable_cores_follow_the_limits_that_loky_knows(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    assert (available_cores(), Run(threads=0).threads, pool.Workers(0).jobs) == (1, 1, 1)


def test_an_edit_in_any_folder_changes_the_hash_of_the_code(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "_PACKAGE", tmp_path)
    hashes = set()
    for name in ("solvers/a.py", "solvers/deep/er/b.py", "a_new_folder/c.py", "solvers/a.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        with open(tmp_path / name, "a") as file:
            file.write("edited = True\n")
        hashes.add(machine.solver_code_hash.__wrapped__())
    assert len(hashes) == 4


def test_the_hash_of_the_code_is_taken_from_the_installed_package():
    assert Path(budget.__file__) in machine._PACKAGE.glob(machine._SOURCES)
