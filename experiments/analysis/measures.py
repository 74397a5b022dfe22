"""What a solver achieved, on one instance or on many."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from knightboard.experiments.analysis.cells import (
    Cell,
    Group,
    is_number,
    is_solved,
    seconds_of,
    status_of,
)
from knightboard.experiments.analysis.inference import wilson
from knightboard.workers.task import Row

WORK = ("expanded", "steps", "branches", "evaluations", "restarts")


@dataclass(slots=True)
class Score:
    """One solver's figures. Each instance weighs the same, however many runs it had."""

    solver: str
    instances: int
    runs: int
    endings: Counter[str]  # runs by `status_of`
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
    solved, at_best, proved, gaps, par2, par2_best = [], [], [], [], [], []
    times: list[tuple[float, float]] = []
    for cell in cells:
        rows, instance = cell.rows, cell.instance
        words = [status_of(row) for row in rows]
        seconds = [seconds_of(row) for row in rows]
        done = [is_solved(row) for row in rows]
        best = [instance.at_best(row) for row in rows] if instance.sign else done
        endings.update(words)
        solved.append(mean(done))
        at_best.append(mean(best))
        proved.append(mean([word in ("optimal", "infeasible", "complete") for word in words]))
        par2.append(_penalised(rows, seconds, done))
        par2_best.append(_penalised(rows, seconds, best))
        times += [(time, 1 / len(rows)) for time in seconds]
        if instance.sign and (known := [x for x in map(instance.gap, rows) if x is not None]):
            gaps.append(mean(known))
    return Score(
        solver=cells[0].solver,
        instances=len(cells),
        runs=len(times),
        endings=endings,
        solved=mean(solved),
        at_best=mean(at_best),
        proved=mean(proved),
        interval=wilson(mean(solved), _sample_size(cells)),
        gap=mean(gaps) if gaps else None,
        median_seconds=weighted_median(times),
        par2=_finite(mean(par2)),
        par2_best=_finite(mean(par2_best)),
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


def _penalised(rows: list[Row], seconds: list[float], passed: list[bool]) -> float:
    """PAR-2: the mean time, where a run that did not pass costs twice its limit."""
    charges = zip(rows, seconds, passed, strict=True)
    return mean([t if ok else 2 * (row.get("time_limit") or math.inf) for row, t, ok in charges])


def _finite(value: float) -> float | None:
    return value if value < math.inf else None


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
