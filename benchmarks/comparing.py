"""What a comparison costs beyond its solvers' time, and what a second job gains."""

import tempfile
import time
from collections.abc import Iterator

from harness import Figure, report, second_core

import knightboard as kb

SHORT = "steepest"
LONG_RUNS, LONG_STEPS = 4, 100_000_000


def overhead(runs: int) -> tuple[float, float]:
    """Milliseconds a run beyond the solver's time, and the seconds of the whole call.

    The call starts its worker, stores every run, and writes the CSV file and the report.
    """
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        rows = kb.compare(kb.Queens(8), SHORT, seeds=runs, out=folder).runs
        whole = time.perf_counter() - start
    assert len(rows) == runs and all(row["outcome"] == "ok" for row in rows)
    return 1000 * (whole - sum(row["seconds"] for row in rows)) / runs, whole


def long_run(problem: kb.Queens, seed: int) -> None:
    """A fixed amount of work, so that no time limit can make two jobs look better than they are."""
    state = seed
    for _ in range(LONG_STEPS):
        state = (state * 5 + 1) % 251


def long_runs(jobs: int) -> None:
    rows = kb.compare(kb.Queens(8), long_run, seeds=LONG_RUNS, jobs=jobs, time_limit=100).runs
    assert [row["outcome"] for row in rows] == ["ok"] * LONG_RUNS


def short_figures() -> Iterator[Figure]:
    overhead(10)  # compiles the solver, and imports what draws the report
    unit = "ms a run beyond the solver's time"
    few, whole = overhead(10_000)
    yield Figure("Compare 10,000 runs of 8-queens", few, unit, 1, None, False, f"{whole:.1f} s")
    many, whole = overhead(100_000)
    yield Figure("Compare 100,000 runs", many, unit, round(few, 3), None, False, f"{whole:.1f} s")


def figures() -> Iterator[Figure]:
    yield from short_figures()
    yield from second_core("Compare long runs on two jobs", long_runs, 3, must=85)


if __name__ == "__main__":
    raise SystemExit(report(figures()))
