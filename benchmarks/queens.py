"""Backtracking beside the textbook counter, and `min-conflicts` on millions of pieces."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Figure, report, second_core, seconds, shuffle_seconds
from yardstick import QUEENS, textbook_seconds

import knightboard as kb

AMAZES_16 = 202_900  # OEIS A051223

# A new program's own peak. `ru_maxrss` would not do: a child inherits its parent's.
PEAK = """
import pathlib, re, knightboard as kb
assert kb.solve(kb.Queens(10**7), "min-conflicts").status == "feasible"
print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
"""


def count(piece: str, expected: int, threads: int = 1) -> None:
    result = kb.count(kb.Queens(16, piece=piece), "backtracking", threads=threads)
    if (result.count, result.complete) != (expected, True):
        raise RuntimeError(f"backtracking counted {result.count} for 16 {piece}s, not {expected}")


def counting() -> Iterator[Figure]:
    textbook = textbook_seconds(16)
    amazes = seconds(partial(count, "amaze", AMAZES_16), 21)
    yield Figure(
        "Count 16-amazes, one thread",
        amazes / textbook,
        "of the textbook counter's time on 16-queens",
        must=0.03,
        aim=0.01,
        higher=False,
        detail=f"{amazes:.3f} s against {textbook:.2f} s",
    )
    queens = partial(count, "queen", QUEENS[16])
    one = seconds(queens, warm=False)
    yield Figure(
        "Count 16-queens by backtracking, one thread",
        textbook / one,
        "x the textbook counter's speed",
        must=2,
        detail=f"{one:.2f} s against {textbook:.2f} s",
    )
    yield from second_core("Count 16-queens by backtracking, two threads", queens, 5, must=90)


def repairing(piece: str, must: float, aim: float | None = None) -> Iterator[Figure]:
    """Medians over seeds: the solver's own time, and the whole call with its check."""
    problem, calls, own = kb.Queens(10**6, piece=piece), [], []
    for seed in range(22):
        start = time.perf_counter()
        result = kb.solve(problem, "min-conflicts", seed=seed)
        calls.append(time.perf_counter() - start)
        own.append(result.seconds)
        if result.status != "feasible":
            raise RuntimeError(f"min-conflicts gave up on a million {piece}s with seed {seed}")
    shuffle = shuffle_seconds()
    for job, times, target in (("", own, aim), (", with the check", calls, None)):
        median = statistics.median(times[1:])
        yield Figure(
            f"A million {piece}s by min-conflicts{job}",
            median / shuffle,
            "shuffles",
            must=must,
            aim=target,
            higher=False,
            detail=f"{median:.3f} s against {shuffle:.4f} s",
        )


def figures() -> Iterator[Figure]:
    yield from counting()
    yield from repairing("queen", must=5, aim=2.5)
    yield from repairing("amaze", must=10)
    if Path("/proc/self/status").exists():
        child = subprocess.run([sys.executable, "-c", PEAK], check=True, capture_output=True)
        job = "Ten million queens by min-conflicts, peak memory of the process"
        yield Figure(job, int(child.stdout) * 1024 / 1e6, "MB", must=500, higher=False)


if __name__ == "__main__":
    raise SystemExit(report(figures()))
