"""The textbook local searches. With one seed, all four start from the same position."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from knightboard.heuristics.queens import climb
from knightboard.heuristics.queens.anneal import anneal
from knightboard.heuristics.queens.local_search import Walk
from knightboard.heuristics.queens.start import permute, recount, scatter
from knightboard.heuristics.queens.tally import STUCK
from knightboard.problems.budget import Run
from knightboard.problems.queens.problem import Queens
from knightboard.problems.results import Answer

Initial = str | Sequence[int]

_MOST = 2**62
_PROPOSALS_PER_SQUARE = 100


def hill_climbing(problem: Queens, run: Run, initial: Initial) -> Answer:
    walk = Walk(problem, run)
    walk.begin(_starter(problem, walk, initial)())
    prices = np.empty(problem.n, np.int16)
    walk.go(partial(climb.first_better, walk.position, prices, walk.tally, walk.log))
    return walk.answer("stuck in a local optimum")


def steepest(problem: Queens, run: Run, initial: Initial, sideways: int, restarts: int) -> Answer:
    walk = Walk(problem, run)
    prices = np.empty(problem.n, np.int16)
    ascend = partial(
        climb.steepest, walk.position, prices, sideways, walk.tally, walk.log, walk.state
    )
    start = _starter(problem, walk, initial)
    walk.begin(start())
    while walk.go(ascend) == STUCK and walk.restarts < restarts and not run.budget.expired():
        if walk.restarts == 0 and start.func is recount:
            start = _starter(problem, walk, "random")
        walk.restarts += 1
        walk.begin(start())
    return walk.answer(
        f"all {restarts + 1:,} climbs stuck in a local optimum"
        if restarts
        else "stuck in a local optimum"
    )


def annealing(
    problem: Queens,
    run: Run,
    initial: Initial,
    temperature: float,
    final_temperature: float,
    cooling: float | None,
) -> Answer:
    """Cool by the factor `cooling` after each proposal: by default, over 100 n² of them."""
    fall = math.log(final_temperature) - math.log(temperature)
    if cooling is None:
        proposals = _PROPOSALS_PER_SQUARE * problem.n**2
        rate = fall / proposals
    else:
        rate = math.log(cooling)
        proposals = min(math.floor(fall / rate) + 1, _MOST)
    walk = Walk(problem, run)
    walk.begin(_starter(problem, walk, initial)())
    rows = np.flatnonzero(~walk.position.fixed)
    schedule = (float(temperature), rate, proposals)
    walk.go(partial(anneal, walk.position, rows, *schedule, walk.tally, walk.log, walk.state))
    return walk.answer("cooled without finding a solution")


def _starter(problem: Queens, walk: Walk, initial: Initial) -> partial[int]:
    """A function that sets up a starting position and returns its cost."""
    if not isinstance(initial, str):
        walk.position.columns[:] = initial
        return partial(recount, walk.position)
    if initial == "random":
        return partial(scatter, walk.position, walk.state)
    is_used = np.zeros(problem.n, bool)
    is_used[[column for _, column in problem.placed]] = True
    rows, pool = np.flatnonzero(~walk.position.fixed), np.flatnonzero(~is_used)
    return partial(permute, walk.position, rows, pool, walk.state)
