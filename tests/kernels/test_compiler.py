"""How we get on with numba: other people's code in the same process, and other versions."""

import os
import re
import signal
import subprocess
import sys
import tomllib

import numba
import pytest
from numba.core import event

import knightboard as kb
from knightboard.kernels import compiler
from knightboard.kernels.jit import kernel
from knightboard.support.clock import thread_clock


class Watch(event.Listener):
    """Notes, as a compilation starts, whether the clock stands still and Ctrl-C is held."""

    seen = None

    def on_start(self, event):
        is_held = signal.getsignal(signal.SIGINT) is not signal.default_int_handler
        self.seen = {"stopped": thread_clock().now() == thread_clock().now(), "held": is_held}

    def on_end(self, event):
        pass


def while_compiling(work):
    with event.install_listener("numba:compile", Watch()) as watch:
        work()
    return watch.seen


def uncached():
    return eval("lambda x: 2 * x", {"__name__": __name__})  # it has no file


def test_only_our_own_compilations_stop_the_clock_and_hold_ctrl_c():
    assert while_compiling(lambda: kernel(uncached())(1)) == {"stopped": True, "held": True}
    assert while_compiling(lambda: numba.njit(uncached())(1)) == {"stopped": False, "held": False}


def test_a_users_solver_compiles_off_the_clock_during_its_run_and_no_longer():
    def solver(problem):
        numba.njit(uncached())(1)
        return [1, 3, 0, 2]

    seen = while_compiling(lambda: kb.solve(kb.Queens(4), solver))
    assert seen == {"stopped": True, "held": False}
    assert while_compiling(lambda: solver(None)) == {"stopped": False, "held": False}


def python(script, folder):
    (folder / "script.py").write_text(script)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}
    return subprocess.run(
        [sys.executable, folder / "script.py"], env=environment, capture_output=True, text=True
    )


DOUBLE = """
from knightboard.kernels.jit import kernel

@kernel
def double(x):
    return 2 * x

print(double(2))
"""
JITCLASS = """
import numba

@numba.experimental.jitclass([("x", numba.int64)])
class Box:
    def __init__(self, x):
        self.x = x

print(Box(5).x)
"""


def test_a_users_jitclass_works_after_a_kernel_was_loaded_from_the_cache(tmp_path):
    assert "compiling, off the time limit (only this once)" in python(DOUBLE, tmp_path).stderr
    ran = python(DOUBLE + JITCLASS, tmp_path)
    assert (ran.stdout, ran.stderr) == ("4\n5\n", "")


def test_an_untested_numba_runs_without_the_cache_and_says_so(tmp_path):
    newer = "import numba; numba.__version__ = '1.0rc1'"
    ran = python(newer + DOUBLE, tmp_path)
    assert ran.stdout == "4\n" and "numba 1.0rc1 is untested; pip install" in ran.stderr
    assert not list(tmp_path.rglob("*.nbc"))


@pytest.mark.parametrize("part", ["dispatcher.Dispatcher.compile", "event.install_listener"])
def test_an_untested_numba_that_lacks_a_part_is_named(monkeypatch, part):
    monkeypatch.setattr(compiler, "_IS_TESTED", False)
    monkeypatch.delattr(f"numba.core.{part}")
    with pytest.raises(kb.InputError, match=r"does not work with numba .*; run pip install"):
        kernel(uncached())(1)


def test_the_tested_versions_are_those_that_pip_installs(root):
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    limits = (*compiler.OLDEST, *compiler.FIRST_UNTESTED)
    assert "numba>={}.{},<{}.{}".format(*limits) in project["dependencies"]


def test_one_file_imports_numba(root):
    folders = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["setuptools"]
    files = [file for x in folders["package-dir"].values() for file in (root / x).rglob("*.py")]
    imports = re.compile(r"^\s*(import|from) (numba|llvmlite)\b", re.M)
    users = [file for file in files if imports.search(file.read_text("utf-8"))]
    assert users == [root / "kernels" / "compiler.py"]
