"""The solver `min-conflicts`: a greedy start, then repair, and both again if the repair stalls."""

from functools import partial

import numpy as np

from knightboard.heuristics.queens import greedy
from knightboard.heuristics.queens.local_search import LocalSearch
from knightboard.heuristics.queens.repair import SUSPECTS, VACANT, Lists, repair, seat
from knightboard.heuristics.queens.tally import CONFLICTS, EVALUATIONS, OWN, PAUSED, STUCK
from knightboard.kernels.jit import sliced
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.queens.problem import Queens
from knightboard.problems.results import Answer

# Steps without a new lowest cost before a restart. A solve takes about 50, at any size.
PATIENCE = 1000
_SLICE = 4_000_000


def min_conflicts(problem: Queens, run: Run, restarts: int, patience: int = PATIENCE) -> Answer:
    n, search = problem.n, LocalSearch(problem, run)
    lists = Lists(
        np.empty(n, np.int32), np.zeros(n, bool), np.empty(n, np.int32), np.empty(n, np.int16)
    )
    counts = (search.tally, search.log, search.state)
    mend = partial(repair, search.position, lists, patience, steps(n, sliced(_SLICE)), *counts)
    failure = (
        f"the repair stalled in all {restarts + 1:,} attempts" if restarts else "the repair stalled"
    )
    while _start(search, lists, run):
        if search.go(mend) != STUCK or search.restarts == restarts or run.budget.expired():
            return search.answer(failure)
        lists.listed[lists.suspects[: search.tally[SUSPECTS]]] = False
        search.restarts += 1
    return search.answer(failure, is_full=False)


def steps(n: int, work: int) -> int:
    """How many steps of the repair look at about `work` squares."""
    return work // (n + 64) + 1


def _start(search: LocalSearch, lists: Lists, run: Run) -> bool:
    """Put a piece in every row. False if the time ran out first."""
    try:
        empty_rows, evaluations = greedy.start(
            search.position, lists.suspects, lists.vacant, search.state, run.budget.check
        )
    except OutOfTime:
        return False
    tally = search.tally
    tally[OWN:] = tally[CONFLICTS] = 0
    tally[SUSPECTS] = tally[VACANT] = empty_rows
    tally[EVALUATIONS] += evaluations
    lists.listed[lists.suspects[:empty_rows]] = True
    most = steps(len(lists.prices), sliced(_SLICE))
    if search.go(partial(seat, search.position, lists, most, tally, search.state)) == PAUSED:
        return False
    search.stand()
    return True
