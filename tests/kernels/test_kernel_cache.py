import os
import shutil
import subprocess
import sys
from pathlib import Path

import knightboard

CALLER = """
from knightboard.graphs.callee import answer
from knightboard.kernels.jit import kernel

@kernel
def ask():
    return answer()
"""
CALLEE = """
from numba.extending import register_jitable

@register_jitable
def answer():
    return {}
"""


def test_a_kernel_compiles_once_and_again_when_another_file_changes(tmp_path):
    package, graphs = Path(knightboard.__file__).parent, tmp_path / "knightboard" / "graphs"
    for name in ("graphs", "problems"):
        shutil.copytree(package / name, graphs.with_name(name))
    graphs.with_name("__init__.py").touch()
    (graphs / "caller.py").write_text(CALLER)

    def ask(value):
        (graphs / "callee.py").write_text(CALLEE.format(value))
        script = "from knightboard.graphs.caller import ask; print(ask())"
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        ran = subprocess.run(
            [sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True
        )
        return int(ran.stdout), b"compiling" in ran.stderr

    assert [ask(1), ask(1), ask(22)] == [(1, True), (1, False), (22, True)]
