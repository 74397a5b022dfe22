"""A small job's first run needs no compiler, and gives the answers of every later run."""

import json
import math
import os
import random
import subprocess
import sys

import numba
import numpy as np
import pytest

import knightboard as kb
from knightboard.kernels import cache, deferral
from knightboard.kernels.deferral import deferrable, deferring
from knightboard.kernels.jit import interpreted, is_loaded, kernel, sliced
from knightboard.problems.maps.terrain_maps import terrain_map

CELLS = np.ones(3, np.int64)


def first_cell(cells):
    return cells[0]


def last_cell(cells):
    return cells[-1]


@pytest.fixture
def cold(tmp_path, monkeypatch):
    """An empty cache, and an allowance that no slow machine can use up."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(deferral, "ALLOWANCE", math.inf)
    monkeypatch.setattr("knightboard.kernels.compiler._dispatchers", {})


def test_a_job_that_outgrows_its_allowance_leaves_a_warm_cache(cold, monkeypatch, capsys):
    monkeypatch.setattr(deferral, "_LEAST_TOLD", 1e-12)
    early, late = kernel(first_cell), kernel(last_cell)
    with deferring(None), deferrable():
        assert (early(CELLS), late(CELLS)) == (1, 1)
        assert not (is_loaded(early) or is_loaded(late) or cache.may_hold(first_cell))
        monkeypatch.setattr(deferral, "ALLOWANCE", 0)
        assert late(CELLS) == 1
    assert cache.may_hold(first_cell) and cache.may_hold(last_cell)
    assert "ran uncompiled" in capsys.readouterr().err

    monkeypatch.setattr(deferral, "ALLOWANCE", math.inf)
    again = kernel(first_cell)
    with deferring(None), deferrable():
        again(CELLS)
    assert is_loaded(again) and "uncompiled" not in capsys.readouterr().err


def test_only_a_small_unhurried_job_defers_and_only_if_caller_and_solver_agree(cold, monkeypatch):
    monkeypatch.setattr(cache, "may_hold", lambda _: False)

    def compiles(cells=CELLS):
        entry = kernel(first_cell)
        entry(cells)
        return is_loaded(entry)

    with deferring(10), deferrable():
        assert not compiles() and sliced(1000) < 20
        assert compiles(np.ones(100_001, np.int64)) and sliced(1000) == 1000
    with deferring(9), deferrable():
        assert compiles()
    with deferring(None):
        assert compiles()
    with deferrable():
        assert compiles()


@pytest.mark.parametrize("folder", ["home/__pycache__", "user/numba/home_0123"])
def test_kept_kernels_are_noticed_in_the_default_folders(tmp_path, monkeypatch, folder):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user"))
    function = eval(compile("lambda: 0", tmp_path / "home" / "sample.py", "eval"))
    function.__name__ = "zero"
    assert not cache.may_hold(function)
    (tmp_path / folder).mkdir(parents=True)
    cache.write(cache.entry(tmp_path / folder, function, "any origin"), b"code")
    assert cache.may_hold(function)


FIRST_RUN = """
import sys
from knightboard.cli.main import main
from knightboard.kernels import deferral
deferral.ALLOWANCE = 1000
assert main(["levels", sys.argv[1], "--json", "--time-limit", "1000"]) == 0
assert main(["pack", "8", "--piece", "queen", "--json"]) == 0
assert "numba" not in sys.modules
"""


def test_the_first_commands_compile_nothing_and_answer_as_ever(root, tmp_path):
    file = root / "testcases" / "map1.txt"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    ran = subprocess.run(
        [sys.executable, "-c", FIRST_RUN, file], env=environment, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    levels, end = json.JSONDecoder().raw_decode(ran.stdout)
    problems = kb.LongestPath(kb.Board.load(file)), kb.Packing(kb.Board.empty(8), "queen")
    found = levels["levels"]["5"], json.loads(ran.stdout[end:])
    for problem, plain in zip(problems, found, strict=True):
        compiled = json.loads(kb.solve(problem).to_json())
        assert plain | {"seconds": 0} == compiled | {"seconds": 0}


def small_problem(seed):
    pick = random.Random(seed).choice
    board = terrain_map(
        pick([5, 8, 12, 16, 24] if seed % 3 else [4, 5, 6, 7]),
        style=pick(["scatter", "walls"]),
        teleports=pick([True, False]),
        seed=seed,
    )
    if seed % 3 == 0:
        return pick([kb.Packing, kb.Covering])(board, pick(["knight", "queen", "king"]))
    return kb.LongestPath(
        board,
        *pick([(), ("any", "any")]),
        maximize=pick(["moves", "cost"]),
        barrier=pick(["either", "long-first"]),
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(300))
def test_deferrable_solvers_answer_alike_either_way(seed):
    problem = small_problem(seed)
    if kb.solve(problem, seed=seed, time_limit=0.05).status not in ("optimal", "infeasible"):
        pytest.skip("too long for plain Python")
    compiled = kb.solve(problem, seed=seed)
    with interpreted():
        plain = kb.solve(problem, seed=seed)
    assert (plain.solution, plain.stats) == (compiled.solution, compiled.stats)
