"""The solver `auto` of `pack` and `cover`."""

import math
from collections.abc import Iterator
from dataclasses import replace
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
from knightboard.solvers.turns import (
    FAVOURITE,
    HEAD_START,
    OUTSIDER,
    Method,
    cpsat_limit,
    take_turns,
)
from knightboard.support.clock import off_clock
from knightboard.support.errors import InputError

# Up to so many candidates, a search in plain Python comes first. It ends before numba would load.
_TINY, _SHORT_SEARCH = 36, 100_000
_SMALL = 200  # candidates: up to here, the complete search has turns
_FIRST_FLIPS, _FIRST_SEARCH = 20_000, 3_000_000
# In a nominal second: the walks' flips, the search's work, and the candidates modelled.
_FLIPS, _SEARCH, _MODELLED = 1_000_000, 200_000_000, 25_000
_FEW_PIECES, _NARROW_GAP, _NARROW_SHARE = 16, 4, 0.05  # a gap is measured in pieces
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
    size = len(best.program.cost)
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
        search.improve(_FIRST_SEARCH)
    if not best.is_over():
        _relax(best)
    why_not_model = too_large_to_model(best.problem)
    has_time = best.run.budget.time_limit is not None and (why_not_model or not search)
    patience = math.inf if has_time else native.usual_patience(best)

    def walk(run: Run, seconds: float) -> bool:
        before = best.stats.get("steps")
        walks.go(patience, seconds * _FLIPS)
        return before != best.stats.get("steps")

    def branch(run: Run, seconds: float) -> bool:
        assert search
        search.improve(seconds * _SEARCH * (OUTSIDER if _suits_the_model(best) else FAVOURITE))
        return True

    def model(run: Run, seconds: float) -> bool:
        _by_model(best, run, seconds * (FAVOURITE if _suits_the_model(best) else OUTSIDER))
        return True

    methods = [Method(walk), *([Method(branch)] if search else [])]
    if not why_not_model:
        methods.append(Method(model, resumes=False, due=HEAD_START / 4 + size / _MODELLED))
    take_turns(methods, best.run, lambda: best.is_settled)
    return "the board is too large for a complete search" if why_not_model else None


def _suits_the_model(best: Incumbent) -> bool:
    """Whether the linear relaxation is likely to close the gap sooner than plain branching.

    With weights or limits it is strong. With few pieces the search is shallow.
    """
    program = best.program
    if best.squares is None or len(program.ranges):
        return True
    if len(best.squares) <= _FEW_PIECES:
        return False
    if len(program.cost) <= _SMALL:
        return True
    sizes = np.unique(np.abs(program.cost))
    gap = (best.ceiling - best.floor) / max(int(sizes.max(initial=0)), 1)
    return len(sizes) > 3 or gap <= max(_NARROW_GAP, len(best.squares) * _NARROW_SHARE)


def _relax(best: Incumbent) -> None:
    """Take the bound of the linear relaxation, in at most a quarter of the time that is left."""
    system, budget = Inequalities(best.program), best.run.budget
    share = budget.part(budget.remaining() / 4)
    steps = int(np.clip(_RELAXATION_WORK // (len(best.program.cost) + 1), *_RELAXATION_STEPS))
    for weights in dual_weights(system, steps, lambda: share.expired() or best.is_settled):
        best.prove(best.program.constant + system.bound(weights), "the linear relaxation")


def _by_model(best: Incumbent, run: Run, seconds: float) -> None:
    with off_clock():
        from knightboard.models.improve import improve

    # With our bound on its objective, CP-SAT can take many times as long over a proof.
    known = replace(best.answer(), bound=None)
    found = improve(best.problem, run, known, **cpsat_limit(run, seconds))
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
