"""Whole processes, beside `python -c "import numpy"` or beside one that has to compile."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, Figure, report

ROUNDS, COMPILING_ROUNDS = 21, 3
PROGRAM = str(Path(sys.executable).with_name("knightboard"))
MAP = str(ROOT / "testcases" / "map1.txt")


def once(command: list[str], compiles: bool = False) -> float:
    """Each run gets an empty cache of kernels, as the first run after installing has."""
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True, env=environment)
        took = time.perf_counter() - start
        if compiles and not any(Path(cache).rglob("*.nbc")):
            raise RuntimeError(f"{' '.join(command)} was meant to compile, and did not")
        return took


def first_run() -> Iterator[Figure]:
    """Under a time limit below ten seconds, the same command compiles all that it uses."""
    rounds = [
        (once([PROGRAM, MAP]), once([PROGRAM, MAP, "--time-limit", "9"], compiles=True))
        for _ in range(COMPILING_ROUNDS)
    ]
    first, compiling = map(statistics.median, zip(*rounds, strict=True))
    job, detail = "The first knightboard map1.txt", f"{first:.2f} s against {compiling:.1f} s"
    yield Figure(job, first / compiling, "of its time when it compiles", 0.5, None, False, detail)
    yield Figure(job, first, "s", aim=2, higher=False)


def figures() -> Iterator[Figure]:
    commands = [
        [sys.executable, "-c", "import numpy"],
        [PROGRAM, "--help"],
        [PROGRAM, "path", MAP],
    ]
    rounds = [[once(command) for command in commands] for _ in range(ROUNDS)]
    unit, helping, routing = map(statistics.median, zip(*rounds, strict=True))
    for job, took, must, aim in (("--help", helping, 2, 1), ("path map1.txt", routing, 5, 3)):
        detail = f"{took * 1e3:.0f} ms against {unit * 1e3:.0f} ms"
        yield Figure(
            f"knightboard {job}", took / unit, "x numpy's import", must, aim, False, detail
        )
    yield from first_run()


if __name__ == "__main__":
    raise SystemExit(report(figures()))
