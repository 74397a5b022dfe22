"""Whole processes, beside `python -c "import numpy"`."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, Figure, report

ROUNDS = 21


def once(command: list[str]) -> float:
    """Each run gets an empty cache of kernels, as the first run after installing has."""
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=environment)
        return time.perf_counter() - start


def figures() -> Iterator[Figure]:
    program = str(Path(sys.executable).with_name("knightboard"))
    commands = [
        [sys.executable, "-c", "import numpy"],
        [program, "--help"],
        [program, "path", str(ROOT / "testcases" / "map1.txt")],
    ]
    rounds = [[once(command) for command in commands] for _ in range(ROUNDS)]
    unit, helping, routing = map(statistics.median, zip(*rounds, strict=True))
    for job, took, must, aim in (("--help", helping, 2, 1), ("path map1.txt", routing, 5, 3)):
        detail = f"{took * 1e3:.0f} ms against {unit * 1e3:.0f} ms"
        yield Figure(
            f"knightboard {job}", took / unit, "x numpy's import", must, aim, False, detail
        )


if __name__ == "__main__":
    raise SystemExit(report(figures()))
