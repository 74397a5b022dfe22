"""Paired tests between the solvers of a group.

All are exact sign tests, which ask only who did better in each pair. So a failed run needs no
invented time or objective and is never left out: it loses to every run that passed.
"""

import math
import statistics
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from knightboard.experiments.analysis.cells import Cell, Group, is_solved
from knightboard.experiments.analysis.inference import holm, sign_test
from knightboard.experiments.analysis.measures import mean, time_to
from knightboard.problems.judge import TOLERANCE

LEVEL = 0.05
MANY_INSTANCES = 10  # from here on a pair is an instance; below, a seed on an instance
FEWEST_PAIRS = 6  # with fewer, the sign test cannot reach the level
SAME_TIME = 1.05

MEASURES = ("solved", "objective", "time")
Values = NDArray[np.float64]  # a column for each measure; less is better


@dataclass
class Duel:
    """One test. `winner` did better in at least as many pairs as `loser`."""

    measure: str
    winner: str
    loser: str
    unit: str  # what a pair is: "instances" or "runs"
    pairs: int
    wins: int
    losses: int
    p: float
    adjusted: float = 1.0

    @property
    def significant(self) -> bool:
        return self.adjusted < LEVEL


class _Record:
    """A solver's measures, run by run and problem by problem."""

    def __init__(self, cells: list[Cell], places: dict[str, int]) -> None:
        self.solver = cells[0].solver
        # Of the copies of a problem the first one counts: the others may repeat its very runs.
        self.runs = {places[cell.instance.original]: _by_seed(cell) for cell in reversed(cells)}
        self.typical = np.full((len(places), len(MEASURES)), np.nan)
        for at, runs in self.runs.items():
            failed, objectives, times = zip(*runs.values(), strict=True)
            self.typical[at] = mean(failed), *map(statistics.median, (objectives, times))


def _by_seed(cell: Cell) -> dict[int, tuple[float, ...]]:
    instance = cell.instance
    measures: dict[int, tuple[float, ...]] = {}
    for row, time in zip(cell.rows, time_to(cell, best=True), strict=True):
        solved = is_solved(row)
        objective = instance.sign * (row.get("objective") or 0) if solved else math.inf
        measures[row["seed"]] = (float(not solved), objective, time)
    return measures


def _pairs(a: _Record, b: _Record) -> tuple[Values, Values, str]:
    """Matching rows of measures. No run is used twice, so a lone run gives one pair."""
    shared = np.flatnonzero(~np.isnan(a.typical[:, 0] + b.typical[:, 0]))
    if len(shared) >= MANY_INSTANCES:
        return a.typical[shared], b.typical[shared], "instances"
    left, right = [], []
    for at in shared.tolist():
        seeds = a.runs[at].keys() & b.runs[at].keys()
        left += [a.runs[at][seed] for seed in seeds] if len(seeds) > 1 else [a.typical[at]]
        right += [b.runs[at][seed] for seed in seeds] if len(seeds) > 1 else [b.typical[at]]
    return np.array(left), np.array(right), "runs" if len(left) > len(shared) else "instances"


def _wins(measure: str, a: Values, b: Values) -> int:
    if measure == "time":
        return int(np.sum(a * SAME_TIME < b))
    return int(np.sum((a < b) & ~np.isclose(a, b, rtol=TOLERANCE, atol=0)))


def duels(group: Group) -> list[Duel]:
    """Every test of a group, the clearest first. Together they are one family for Holm's rule.

    A test with too few untied pairs to reach the level is not made. That choice does not look at
    who won them, so it keeps the error rate and spares the other tests.
    """
    tests = []
    measures = [x for x in MEASURES if x != "objective" or group.has_objective]
    places = {name: at for at, name in enumerate({x.original for x in group.instances})}
    for a, b in combinations([_Record(cells, places) for cells in group.solvers.values()], 2):
        left, right, unit = _pairs(a, b)
        for measure in measures if len(left) else ():
            ours, theirs = (x[:, MEASURES.index(measure)] for x in (left, right))
            wins, losses = _wins(measure, ours, theirs), _wins(measure, theirs, ours)
            if wins + losses >= FEWEST_PAIRS:
                names = (a.solver, b.solver) if wins >= losses else (b.solver, a.solver)
                wins, losses = max(wins, losses), min(wins, losses)
                p = sign_test(wins, losses)
                tests.append(Duel(measure, *names, unit, len(left), wins, losses, p))
    for test, adjusted in zip(tests, holm([test.p for test in tests]), strict=True):
        test.adjusted = adjusted
    return sorted(tests, key=lambda test: (test.p, MEASURES.index(test.measure)))
