"""The solver `min-conflicts`: a greedy start, then repair, and both again if the repair stalls."""

from __future__ import annotations

from functools import partial

import numpy as np

from knightboard.heuristics.queens import greedy
from knightboard.heuristics.queens.local_search import Walk
from knightboard.heuristics.queens.repair import SUSPECTS, VACANT, Lists, repair, seat
from knightboard.heuristics.queens.tally import CONFLICTS, EVALUATIONS, OWN, PAUSED, STUCK
from knightboard.problems.budget import Run
from knightboard.problems.queens.problem import Queens
from knightboard.problems.results import Answer

# Steps without a new lowest cost before a restart. A solve takes about 50, at any size.
_PATIENCE = 1000


def min_conflicts(problem: Queens, run: Run, restarts: int) -> Answer:
    n, walk = problem.n, Walk(problem, run)
    lists = Lists(
        np.empty(n, np.int32), np.zeros(n, bool), np.empty(n, np.int32), np.empty(n, np.int16)
    )
    mend = partial(repair, walk.position, lists, _PATIENCE, walk.tally, walk.log, walk.state)
    failure = (
        f"the repair stalled in all {restarts + 1:,} attempts" if restarts else "the repair stalled"
    )
    while _start(walk, lists, run):
        if walk.go(mend) != STUCK or walk.restarts == restarts or run.budget.expired():
            return walk.answer(failure)
        lists.listed[lists.suspects[: walk.tally[SUSPECTS]]] = False
        walk.restarts += 1
    return walk.answer(failure, is_full=False)


def _start(walk: Walk, lists: Lists, run: Run) -> bool:
    """Put a piece in every row. False if the time ran out first."""
    start = greedy.start(
        walk.position, lists.suspects, lists.vacant, walk.state, run.budget.expired
    )
    if start is None:
        return False
    tally = walk.tally
    tally[OWN:] = tally[CONFLICTS] = 0
    tally[SUSPECTS] = tally[VACANT] = start.empty_rows
    tally[EVALUATIONS] += start.evaluations
    lists.listed[lists.suspects[: start.empty_rows]] = True
    if walk.go(partial(seat, walk.position, lists, tally, walk.state)) == PAUSED:
        return False
    walk.note([int(tally[CONFLICTS])])
    return True
