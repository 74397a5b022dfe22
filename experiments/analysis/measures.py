"""What a solver achieved, on one instance or on many."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from knightboard.experiments.analysis.cells import (
    PROVED,
    SOLVED,
    Cell,
    Group,
    is_number,
    is_solved,
    seconds_of,
    status_of,
)
from knightboard.experiments.analysis.inference import wilson
from knightboard.workers.task import OUTCOMES, Row

WORK = ("expanded", "steps", "branches", "evaluations", "restarts")


@dataclass(slots=True)
class Score:
    """One solver's figures. Each instance weighs the same, however many runs it had."""

    solver: str
    instances: int
    runs: int
    endings: Counter[str]  # runs by `status_of`
    faults: int  # runs whose outcome is not "ok"
    solved: float  # a share, as are the next two
    at_best: float
    proved: float  # optimal, infeasible or a complete count
    interval: tuple[float, float]  # of `solved`
    gap: float | None  # the mean over the runs that have a solution
    median_seconds: float  # of all runs, failed ones too
    par2: float | None  # None if a run failed and had no time limit
    par2_best: float | None


def score(cells: Sequence[Cell]) -> Score:
    """The figures of some cells of one solver."""
    endings: Counter[str] = Counter()
    figures, gaps, times = [], [], []
    for cell in cells:
        rows, instance = cell.rows, cell.instance
        words, seconds = [status_of(x) for x in rows], [seconds_of(x) for x in rows]
        done = best = [word in SOLVED for word in words]
        if instance.best is not None:
            best = [instance.at_best(row) for row in rows]
            known = [x for x in map(instance.gap, rows) if x is not None]
            gaps += [mean(known)] if known else []
        endings.update(words)
        times += [(time, 1 / len(rows)) for time in seconds]
        shares = map(mean, (done, best, [word in PROVED for word in words]))
        figures.append((*shares, _par2(rows, seconds, done), _par2(rows, seconds, best)))
    solved, at_best, proved, par2, par2_best = map(mean, zip(*figures, strict=True))
    return Score(
        solver=cells[0].solver,
        instances=len(cells),
        runs=len(times),
        endings=endings,
        faults=sum(endings[outcome] for outcome in OUTCOMES if outcome != "ok"),
        solved=solved,
        at_best=at_best,
        proved=proved,
        interval=wilson(solved, _sample_size(cells)),
        gap=mean(gaps) if gaps else None,
        median_seconds=weighted_median(times),
        par2=par2 if par2 < math.inf else None,
        par2_best=par2_best if par2_best < math.inf else None,
    )


def _sample_size(cells: Sequence[Cell]) -> float:
    """On one instance the seeds are the sample. Over several, the problems are.

    An instance's share lies between 0 and 1, so it varies no more than a single run with the same
    mean does. Counting it as one run therefore holds however alike or unlike the instances are.
    Copies of a problem only add to its weight, which gives Kish's effective size.
    """
    if len(cells) == 1:
        return len(cells[0].rows)
    copies = Counter(cell.instance.original for cell in cells)
    return len(cells) ** 2 / sum(count**2 for count in copies.values())


def standings(group: Group) -> list[Score]:
    """The solvers, best first: by instances solved, then at the best, then by gap and time."""

    def rank(x: Score) -> tuple[float, ...]:
        solved, at_best = (round(share * x.instances, 9) for share in (x.solved, x.at_best))
        return -solved, -at_best, x.gap or 0, x.par2 or math.inf, x.median_seconds

    return sorted(map(score, group.solvers.values()), key=rank)


def mean(values: Sequence[float]) -> float:
    return math.fsum(values) / len(values)


def weighted_median(points: Iterable[tuple[float, float]]) -> float:
    """The median of (value, weight) pairs; with equal weights, the usual one."""
    ordered = sorted(points)
    half, below = math.fsum(weight for _, weight in ordered) / 2, 0.0
    for at, (value, weight) in enumerate(ordered):
        below += weight
        if math.isclose(below, half):
            return (value + ordered[at + 1][0]) / 2
        if below > half:
            return value
    raise ValueError("no values have no median")


def _par2(rows: list[Row], seconds: list[float], passed: list[bool]) -> float:
    """The mean time, where a run that did not pass costs twice its limit."""
    charges = zip(rows, seconds, passed, strict=True)
    return mean([t if ok else 2 * (row.get("time_limit") or math.inf) for row, t, ok in charges])


class Cost(NamedTuple):
    mean: float
    missing: int  # runs that did not report this counter


def search_cost(rows: Sequence[Row]) -> dict[str, Cost]:
    """The mean of each counter of work that some of these runs reported."""
    reports = [row["stats"] for row in rows if row.get("stats")]
    costs = {}
    for key in WORK:
        if values := [stats[key] for stats in reports if key in stats and is_number(stats[key])]:
            costs[key] = Cost(mean(values), len(rows) - len(values))
    return costs


def time_to(cell: Cell, *, best: bool) -> list[float]:
    """Each run's time, or infinity if it did not pass. No clock is finer than a microsecond."""
    passed = cell.instance.at_best if best else is_solved
    return [max(seconds_of(row), 1e-6) if passed(row) else math.inf for row in cell.rows]
