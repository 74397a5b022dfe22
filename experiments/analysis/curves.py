"""The curves that compare solvers' times. Each instance weighs the same."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knightboard.experiments.analysis.cells import Cell, Group, is_number
from knightboard.experiments.analysis.measures import time_to

Curve = tuple[NDArray[np.float64], NDArray[np.float64]]  # rising x, and the weight up to each


def _cumulative(points: list[tuple[float, float]]) -> Curve:
    values, weights = np.array(sorted(x for x in points if x[0] < math.inf)).reshape(-1, 2).T
    return values, np.cumsum(weights)


def cactus(group: Group, *, best: bool, work: str | None = None) -> dict[str, Curve]:
    """For each solver, the instances solved within each time, or each amount of some `work`.

    A seed is a part of its instance.
    """

    def costs(cell: Cell) -> list[float]:
        times = time_to(cell, best=best)
        if work is None:
            return times
        amounts: list[Any] = [(row.get("stats") or {}).get(work) for row in cell.rows]
        pairs = zip(amounts, times, strict=True)
        # No work at all stands at 1, where a logarithmic axis can show it.
        return [max(x, 1) if is_number(x) and time < math.inf else math.inf for x, time in pairs]

    return {
        solver: _cumulative([(cost, 1 / len(x.rows)) for x in cells for cost in costs(x)])
        for solver, cells in group.solvers.items()
    }


def profile(group: Group, *, best: bool) -> dict[str, Curve]:
    """Dolan and Moré's profile: the share of runs within each factor of the quickest solver.

    Runs of one seed race each other, and a solver's only run takes part in every race.
    """
    ratios: dict[str, list[tuple[float, float]]] = {solver: [] for solver in group.solvers}
    for instance in group.instances:
        times = {}
        for solver, cell in instance.cells.items():
            seeds = [row["seed"] for row in cell.rows]
            times[solver] = dict(zip(seeds, time_to(cell, best=best), strict=True))
        lone = min((min(x.values()) for x in times.values() if len(x) == 1), default=math.inf)
        quickest: dict[int, float] = {}
        for by_seed in (x for x in times.values() if len(x) > 1):
            for seed, time in by_seed.items():
                quickest[seed] = min(time, quickest.get(seed, lone))
        for solver, by_seed in times.items():
            if len(by_seed) > 1:
                races = [(time, quickest[seed]) for seed, time in by_seed.items()]
            else:
                races = [(min(by_seed.values()), x) for x in quickest.values() or [lone]]
            weight = 1 / len(races) / len(group.instances)
            ratios[solver] += [(time / least, weight) for time, least in races if time < math.inf]
    return {solver: _cumulative(points) for solver, points in ratios.items()}
