"""The textbook local searches. With one seed, all four start from the same position."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from knightboard.heuristics.queens import climb
from knightboard.heuristics.queens.anneal import anneal
from knightboard.heuristics.queens.local_search import LocalSearch
from knightboard.heuristics.queens.start import permute, recount, scatter
from knightboard.heuristics.queens.tally import STUCK
from knightboard.problems.budget import Run
from knightboard.problems.queens.problem import Queens
from knightboard.problems.results import Answer

Initial = str | Sequence[int]

_MOST = 2**62
_PROPOSALS_PER_SQUARE = 100


def hill_climbing(problem: Queens, run: Run, initial: Initial) -> Answer:
    search = LocalSearch(problem, run)
    search.begin(_starter(problem, search, initial)())
    prices = np.empty(problem.n, np.int16)
    search.go(partial(climb.first_better, search.position, prices, search.tally, search.log))
    return search.answer("stuck in a local optimum")


def steepest(problem: Queens, run: Run, initial: Initial, sideways: int, restarts: int) -> Answer:
    search = LocalSearch(problem, run)
    prices = np.empty(problem.n, np.int16)
    ascend = partial(
        climb.steepest, search.position, prices, sideways, search.tally, search.log, search.state
    )
    start = _starter(problem, search, initial)
    search.begin(start())
    while search.go(ascend) == STUCK and search.restarts < restarts and not run.budget.expired():
        if search.restarts == 0 and start.func is recount:
            start = _starter(problem, search, "random")
        search.restarts += 1
        search.begin(start())
    return search.answer(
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
    search = LocalSearch(problem, run)
    search.begin(_starter(problem, search, initial)())
    rows = np.flatnonzero(~search.position.fixed)
    schedule = (float(temperature), rate, proposals)
    search.go(
        partial(anneal, search.position, rows, *schedule, search.tally, search.log, search.state)
    )
    return search.answer("cooled without finding a solution")


def _starter(problem: Queens, search: LocalSearch, initial: Initial) -> partial[int]:
    """A function that sets up a starting position and returns its cost."""
    if not isinstance(initial, str):
        search.position.columns[:] = initial
        return partial(recount, search.position)
    if initial == "random":
        return partial(scatter, search.position, search.state)
    is_used = np.zeros(problem.n, bool)
    is_used[[column for _, column in problem.placed]] = True
    rows, pool = np.flatnonzero(~search.position.fixed), np.flatnonzero(~is_used)
    return partial(permute, search.position, rows, pool, search.state)
