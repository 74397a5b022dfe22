"""What every benchmark shares. A benchmark is a module with `figures()`, which yields `Figure`s."""

import multiprocessing
import os
import statistics
import time
import timeit
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from knightboard.problems.budget import available_cores

ROOT = Path(__file__).resolve().parent.parent


class Figure(NamedTuple):
    """One measured ratio or share, beside its targets."""

    job: str
    value: float
    unit: str  # as "x faster than scipy" or "shuffles"
    must: float | None = None
    aim: float | None = None
    higher: bool = True  # whether more is better
    detail: str = ""  # the raw times behind it

    @property
    def missed(self) -> bool:
        return self.must is not None and (
            self.value < self.must if self.higher else self.value > self.must
        )

    def __str__(self) -> str:
        sign = ">=" if self.higher else "<="
        targets = [
            f"{name} {sign} {x:g}"
            for name, x in (("must", self.must), ("aim", self.aim))
            if x is not None
        ]
        notes = "; ".join(filter(None, [*targets, self.detail]))
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        return f"{'MISSED ' if self.missed else ''}{self.job}: {value} {self.unit} ({notes})"


def seconds(work: Callable[[], object], repeats: int = 5, warm: bool = True) -> float:
    """The median wall time of `work`, after one run that loads and compiles what it needs."""
    if warm:
        work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def second_core(
    job: str,
    work: Callable[[int], object],
    rounds: int,
    must: float | None = None,
    aim: float | None = None,
) -> Iterator[Figure]:
    """The speed-up of `work(2)` over `work(1)`, as a percentage of what the host has to give.

    That is the speed-up of two `work(1)` at once. They run in two processes, so that no lock of
    ours can lower the bar; so `work` must pickle. The three take turns, after a round that loads
    and compiles, and a slow spell of the host falls on all of them. One core yields no row.
    """
    if available_cores() < 2:
        return
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as elsewhere:

        def beside_another(threads: int) -> None:
            other = elsewhere.submit(work, 1)
            work(threads)
            other.result()

        beside_another(2)
        turns = (partial(work, 1), partial(work, 2), partial(beside_another, 1))
        times = [[seconds(turn, 1, warm=False) for turn in turns] for _ in range(rounds)]
    share = statistics.median(100 * twice / (2 * two) for _, two, twice in times)
    one, two, twice = map(statistics.median, zip(*times, strict=True))
    offered = 2 * one / twice
    detail = f"{one / two:.2f}x against {offered:.2f}x; {two:.3g} s against {one:.3g} s"
    if must is not None and offered * must <= 100:  # code that ignores the core would pass
        must, aim, detail = None, None, f"NOT JUDGED, as the host gave no second core; {detail}"
    yield Figure(job, share, "% of the speed-up of two unrelated jobs", must, aim, detail=detail)


def shuffle_seconds() -> float:
    """One shuffle, the unit for jobs that memory limits.

    A slow spell can double it, which would flatter the job. So this is the quickest of many.
    """
    return min(
        timeit.repeat(lambda: np.random.default_rng().permutation(10**6), number=1, repeat=60)
    )


def outside_data() -> Path | None:
    """The folder of public maps and deals that KNIGHTBOARD_DATA names, if any."""
    folder = os.environ.get("KNIGHTBOARD_DATA")
    return Path(folder) if folder and Path(folder).is_dir() else None


def report(figures: Iterable[Figure]) -> int:
    """Print figures as they come. Returns 1 if one misses what it must reach."""
    missed = False
    for figure in figures:
        print(figure, flush=True)
        missed |= figure.missed
    return int(missed)
