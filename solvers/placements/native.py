"""The native solvers of `pack` and `cover`. Each is a stage that `auto` can also run."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import wraps
from typing import Any

import numpy as np

from knightboard.graphs.placements.matching import most_candidates
from knightboard.graphs.placements.program import Impossible
from knightboard.heuristics.placements import greedy as constructing
from knightboard.heuristics.placements.portfolio import Portfolio
from knightboard.heuristics.placements.position import BROKEN, rows_of
from knightboard.kernels.jit import interpreted
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.placements.problem import Placement
from knightboard.problems.results import Answer, Tally
from knightboard.search.placements.backtracking import Search
from knightboard.search.placements.incumbent import Incumbent

_LARGEST_UNCOMPILED = 150  # candidates: the greedy passes end before numba would have loaded
_MOST_PATIENCE = 8_000_000


def stage(improve: Callable[..., str | None]) -> Callable[..., Answer]:
    """A solver, from a function that works on an incumbent and says why it gave up."""

    @wraps(improve)
    def solve(problem: Placement, run: Run, **options: Any) -> Answer:
        try:
            best = Incumbent(problem, run)
        except Impossible as error:
            return Answer(status="infeasible", reason=str(error))
        with suppress(OutOfTime):
            best.prove_quickly()
            return best.answer(None if best.is_settled else improve(best, **options))
        return best.answer()

    return solve


def greedy(best: Incumbent) -> str | None:
    program = best.program
    with interpreted(len(program.cost) <= _LARGEST_UNCOMPILED):
        at = constructing.greedy(rows_of(program), best.run.budget)
    if at.counts[BROKEN]:
        return "the pieces so far leave a square that no other piece may cover"
    best.offer(program.placement(np.flatnonzero(at.chosen)))
    return None


def usual_patience(best: Incumbent) -> int:
    return min(200 + len(best.program.cost) ** 3 // 8, _MOST_PATIENCE)


def local_search(best: Incumbent, patience: int | None) -> str:
    """Given a time limit, a search of a large board uses all of it."""
    flips: float = patience or usual_patience(best)
    if not patience and flips == _MOST_PATIENCE and best.run.budget.time_limit is not None:
        flips = math.inf
    Portfolio(best).go(flips)
    return f"{flips:,} flips in a row found nothing better"


def matching(best: Incumbent) -> None:
    """Settles a packing of candidates that are worth the same, if a matching can."""
    program = best.program
    cost = program.cost
    if len(program.targets) or len(program.ranges) or (cost != cost[:1]).any() or (cost >= 0).any():
        return
    if packed := most_candidates(program, best.run.budget):
        best.offer(program.placement(np.flatnonzero(packed.chosen)))
        parts = int(np.count_nonzero(np.bincount(packed.parts)))
        best.prove(program.constant + int(cost[:1].sum()) * parts, "a matching")


def backtracking(best: Incumbent) -> None:
    Search(best).improve(math.inf)


def optimum(
    problem: Placement, run: Run, improve: Callable[[Incumbent], object]
) -> Incumbent | None:
    """A settled incumbent with a solution, or None if there is no solution."""
    try:
        best = Incumbent(problem, run)
    except Impossible:
        return None
    best.prove_quickly()
    if not best.is_settled:
        improve(best)
    if not best.is_settled:
        raise OutOfTime
    return None if best.squares is None else best


def count(problem: Placement, run: Run, *, unique: bool = False) -> Tally:
    if (best := optimum(problem, run, backtracking)) is None:
        return Tally(0)
    search = Search(best)
    search.count()
    return tally(search)


def tally(search: Search) -> Tally:
    why = None if search.is_done else "stopped by the time limit"
    return Tally(search.found, search.is_done, why, {"branches": search.nodes})


def solutions(problem: Placement, run: Run, *, unique: bool = False) -> Iterator[Any]:
    if best := optimum(problem, run, backtracking):
        yield from map(best.solution, Search(best).equals())
