"""The solver `auto` of `pack` and `cover`."""

import math
from collections.abc import Iterator
from itertools import count as turns
from typing import Any

import numpy as np

from knightboard.graphs.placements.bounds import Inequalities
from knightboard.graphs.placements.relaxation import dual_weights
from knightboard.heuristics.placements.portfolio import Portfolio
from knightboard.kernels.deferral import deferrable
from knightboard.kernels.jit import interpreted
from knightboard.problems.budget import Run
from knightboard.problems.placements.problem import Placement
from knightboard.problems.results import Answer, Tally
from knightboard.problems.terms.problem import objective_of
from knightboard.search.placements.backtracking import Search
from knightboard.search.placements.incumbent import Incumbent
from knightboard.solvers.placements import native
from knightboard.solvers.placements.limits import (
    MOST_SEARCHED,
    too_large_for_arrays,
    too_large_to_model,
)
from knightboard.support.clock import off_clock
from knightboard.support.errors import InputError

# Up to so many candidates, a search in plain Python comes first. It ends before numba would load.
_TINY, _SHORT_SEARCH = 36, 100_000
# Up to so many, the complete search and the walks take turns, each twice as long as the last.
_SMALL, _FIRST_FLIPS, _WORK_OF_A_FLIP = 200, 20_000, 150
_LONG_SEARCH = 400_000_000
_RELAXATION_WORK, _RELAXATION_STEPS = 30_000_000, (200, 1500)
# A listing goes over to CP-SAT when it has worked this long for each solution, and for none.
_PACE = 2_000_000, 1_000_000_000


def solve(problem: Placement, run: Run) -> Answer:
    if too_large_for_arrays(problem):
        return _model().solve(problem, run)  # type: ignore[no-any-return]
    with deferrable():
        return native.stage(_improve)(problem, run)


def _model() -> Any:
    with off_clock():
        from knightboard.models import placements

    return placements


def _improve(best: Incumbent) -> str | None:
    size, budget = len(best.program.cost), best.run.budget
    if size <= _TINY:
        with interpreted():
            Search(best).improve(_SHORT_SEARCH)
    if not best.is_over():
        native.matching(best)
    if best.is_over():
        return None
    walks = Portfolio(best)
    walks.go(native.usual_patience(best), _FIRST_FLIPS)
    search = Search(best) if size <= _SMALL else None
    if search:
        search.improve(_FIRST_FLIPS * _WORK_OF_A_FLIP)
    if not best.is_over():
        _relax(best)
    # With weights or limits the relaxation is strong, so CP-SAT is better at both ends.
    is_even = len(np.unique(np.abs(best.program.cost))) <= 3 and not len(best.program.ranges)
    share = 1 if is_even else 8
    for turn in turns(1):
        walks.go(native.usual_patience(best) / share, _FIRST_FLIPS << turn if search else math.inf)
        if not search or best.is_over() or search.work * share > _LONG_SEARCH:
            break
        search.improve(_WORK_OF_A_FLIP * _FIRST_FLIPS << turn)
    why_not_model = too_large_to_model(best.problem)
    if budget.time_limit is not None and (why_not_model or (is_even and not search)):
        walks.go(math.inf, until=budget.time_limit * (1 if why_not_model else 0.5))
    if not best.is_over() and not why_not_model:
        _finish_by_model(best)
    return "the board is too large for a complete search" if why_not_model else None


def _relax(best: Incumbent) -> None:
    """Take the bound of the linear relaxation, in at most a quarter of the time that is left."""
    system, budget = Inequalities(best.program), best.run.budget
    share = budget.part(budget.remaining() / 4)
    steps = int(np.clip(_RELAXATION_WORK // (len(best.program.cost) + 1), *_RELAXATION_STEPS))
    for weights in dual_weights(system, steps, lambda: share.expired() or best.is_settled):
        best.prove(best.program.constant + system.bound(weights), "the linear relaxation")


def _finish_by_model(best: Incumbent) -> None:
    with off_clock():
        from knightboard.models.improve import improve

    found = improve(best.problem, best.run, best.answer())
    best.stats |= found.stats or {}
    if found.solution is not None:
        best.offer(np.array(found.solution, np.int64).reshape(-1, 2) @ (best.demands.shape[1], 1))
    if found.status == "infeasible":
        best.prove(best.ceiling, "CP-SAT")
    elif found.bound is not None:
        best.prove(best.total(int(found.bound)), "CP-SAT")


def count(problem: Placement, run: Run, *, unique: bool = False) -> Tally:
    if too_large_for_arrays(problem):
        return _model().count(problem, run)  # type: ignore[no-any-return]
    if (best := _optimum(problem, run)) is None:
        return Tally(0)
    found = 0
    if len(best.program.cost) <= MOST_SEARCHED:
        search = Search(best)
        search.count(_pace(problem))
        if search.is_done or run.budget.expired():
            return native.tally(search)
        found = search.found
    tally: Tally = _model().count(_at_level(best), run)
    return tally if tally.complete else tally._replace(count=max(found, tally.count))


def solutions(problem: Placement, run: Run, *, unique: bool = False) -> Iterator[Any]:
    if too_large_for_arrays(problem):
        yield from _model().solutions(problem, run)
        return
    if (best := _optimum(problem, run)) is None:
        return
    listed = set()
    if len(best.program.cost) <= MOST_SEARCHED:
        search = Search(best)
        for solution in map(best.solution, search.equals(_pace(problem))):
            listed.add(solution.astype(np.int32).tobytes())
            yield solution
        if search.is_done:
            return
    for solution in _model().solutions(_at_level(best), run):
        if np.array(solution, np.int32).tobytes() not in listed:
            yield solution


def _optimum(problem: Placement, run: Run) -> Incumbent | None:
    def settle(best: Incumbent) -> None:
        if (why := too_large_to_model(problem)) and len(best.program.cost) > MOST_SEARCHED:
            raise InputError(f"too large to count or list: cpsat {why}; use a smaller board")
        _improve(best)
        if why and not best.is_over():
            native.backtracking(best)

    return native.optimum(problem, run, settle)


def _pace(problem: Placement) -> tuple[float, float]:
    return (math.inf, math.inf) if too_large_to_model(problem) else _PACE


def _at_level(best: Incumbent) -> Placement:
    """The problem with only its optimal solutions."""
    objective = objective_of(best.problem)
    assert objective is not None
    return best.problem.where(objective.term == best.objective(best.ceiling))
