"""The solvers of `queens` with weights, limits or a symmetry."""

import math
from contextlib import suppress
from dataclasses import replace
from itertools import count

from knightboard.heuristics.queens import weighted as local
from knightboard.heuristics.queens.construct import lattice
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.judge import check
from knightboard.problems.queens.problem import Queens
from knightboard.problems.results import Answer
from knightboard.problems.terms.problem import objective_of
from knightboard.search.queens.weighted.backtracking import Search, as_python
from knightboard.search.queens.weighted.incumbent import Incumbent
from knightboard.solvers.queens.limits import MAX_BACKTRACKING, too_large_to_model, too_many_weights
from knightboard.solvers.queens.squares import with_visits
from knightboard.support.clock import off_clock
from knightboard.support.errors import InputError

_LARGEST_WITHOUT_WALK = 13
# The two searches take turns, each twice as long as the last, and a step is worth so much work.
_FIRST_TURN, _WORK_OF_A_STEP = 200_000, 40
# After some seconds CP-SAT takes over where its learning may tell: no placement, or many limits.
_TURNS_BEFORE_MODEL, _MOST_SUMS = 5, 8


def backtracking(problem: Queens, run: Run) -> Answer:
    best = Incumbent(problem, run)
    with as_python(best.board):
        if not best.is_over():
            Search(best).go()
    return best.answer()


def local_search(problem: Queens, run: Run, patience: int | None) -> Answer:
    best = Incumbent(problem, run)
    patience = patience or local.patience(best.board, run.budget.time_limit is not None)
    with as_python(best.board):
        if not best.is_over():
            local.Walk(best).go(patience)
    answer = best.answer()
    if answer.status == "infeasible":
        return Answer(reason="the bounds leave no placement to look for", stats=answer.stats)
    if best.is_over():
        return answer
    return replace(answer, reason=f"{patience:,} steps in a row found nothing better")


def auto(problem: Queens, run: Run) -> Answer:
    why_not_model = too_large_to_model(problem)
    if why := too_many_weights(problem):
        if why_not_model:
            raise InputError(f"too large to solve: backtracking {why}, and cpsat {why_not_model}")
        return _by_model(problem, run)
    if problem.n <= _LARGEST_WITHOUT_WALK:
        return backtracking(problem, run)
    best = Incumbent(problem, run)
    columns = None if problem.wrap == "none" else lattice(with_visits(problem))
    if columns is not None and check(problem, columns):
        best.offer(columns.tolist())
    with suppress(OutOfTime):
        if not best.is_over():
            _take_turns(best, can_model=not why_not_model)
        if not best.is_over() and not why_not_model:
            _finish_by_model(problem, best)
    if best.is_over() or not why_not_model:
        return best.answer()
    return replace(best.answer(), reason="the board is too large for a complete search")


def _take_turns(best: Incumbent, can_model: bool) -> None:
    """Walk for placements and search for a proof, until that ends or CP-SAT should take over."""
    search, sums = None, len(best.board.low)
    walk = None if any(best.board.periods) else local.Walk(best)  # it knows only the flat board
    if len(best.board.is_open) > MAX_BACKTRACKING:
        if walk:
            walk.go(local.patience(best.board, best.run.budget.time_limit is not None))
        return
    for turn in count():
        if walk:
            walk.go(local.patience(best.board, is_timed=True), (_FIRST_TURN << turn) // sums)
        if not best.is_over():
            search = search or Search(best)
            search.go(_WORK_OF_A_STEP * _FIRST_TURN << turn)
        is_hard = best.columns is None or sums > _MOST_SUMS
        if best.is_over() or (can_model and is_hard and turn + 1 >= _TURNS_BEFORE_MODEL):
            return


def _by_model(problem: Queens, run: Run) -> Answer:
    with off_clock():
        from knightboard.models import queens as model
    return model.solve(problem, run)


def _finish_by_model(problem: Queens, best: Incumbent) -> None:
    """CP-SAT looks for a placement that is better than the best so far."""
    if (objective := objective_of(problem)) and best.value is not None:
        term, value = objective.term, best.value
        problem = problem.where(term < value if objective.sense == "min" else term > value)
    answer = _by_model(problem, replace(best.run, trace=None))
    best.stats |= answer.stats or {}
    if answer.solution is not None:
        best.offer(list(answer.solution))
    if answer.status in ("optimal", "infeasible"):
        best.prove(math.inf)
    elif answer.bound is not None:
        best.prove_objective(answer.bound)
