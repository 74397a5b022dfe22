"""The solver `auto` of `queens`. Its stages end by work, not by the clock, so answers repeat."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from knightboard.kernels.jit import interpreted
from knightboard.problems.budget import Run
from knightboard.problems.queens.problem import Queens, is_plain, leaps
from knightboard.problems.results import Answer, Tally
from knightboard.problems.terms.problem import is_varied
from knightboard.search.queens import backtracking, masks
from knightboard.search.queens.join import limits as join_limits
from knightboard.solvers.queens import exact
from knightboard.solvers.queens import local as queens_local
from knightboard.solvers.queens.limits import (
    MAX_BACKTRACKING,
    has_no_formula,
    too_large_to_model,
    too_large_to_search,
)
from knightboard.solvers.queens.proofs import obstacle
from knightboard.solvers.queens.squares import on_squares
from knightboard.support.clock import off_clock
from knightboard.support.errors import InputError
from knightboard.support.memory import LEAST_COMPILED_MIB, require_memory

# Each uncompiled stage is held to a fraction of the time that importing the compiler takes.
_SHORT_SEARCH, _SHORT_REPAIR = 5000, 150_000
_SHORT_PATIENCE = 300  # steps without progress; a repair that succeeds takes about 50 in all
_LEAST_ROOM = 0.65  # With a smaller share of open squares, a short repair seldom succeeds.
_LARGEST_UNCOMPILED_REPAIR = 2000
_MOST_FREE_ROWS_UNCOMPILED = 11
# With fewer free rows, backtracking counts sooner than the diagonals can be chosen.
_FEWEST_ROWS_BY_DIAGONALS = 18
# Below this, the sweep is done in milliseconds and compiles sooner.
_SMALLEST_JOIN = 14


@on_squares
def solve(problem: Queens, run: Run) -> Answer:
    if reason := obstacle(problem):
        return Answer(status="infeasible", reason=reason)
    if is_varied(problem):
        with off_clock():
            from knightboard.solvers.queens import weighted
        return weighted.auto(problem, run)
    for stage in _stages(problem):
        answer = stage(problem, run)
        if answer.solution is not None or answer.status == "infeasible":
            break
        run.budget.check()
    return answer


def _stages(problem: Queens) -> Iterator[Callable[[Queens, Run], Answer]]:
    n, free = problem.n, problem.n - len(problem.placed)
    is_narrow, can_model = n <= backtracking.WIDEST_COMPILED, not too_large_to_model(problem)
    if not has_no_formula(problem):
        yield queens_local.construct
    if free <= backtracking.WIDEST_COMPILED and n <= MAX_BACKTRACKING:
        nodes = _SHORT_SEARCH // 2 if is_narrow and free > 32 else _SHORT_SEARCH
        yield partial(backtracking.solve, compiled=False, nodes=nodes)
    may_repair = problem.wrap == "none"
    if may_repair and n <= _LARGEST_UNCOMPILED_REPAIR and not (is_narrow and _is_crowded(problem)):
        yield _short_repair
    if not is_plain(problem) and n <= MAX_BACKTRACKING:
        require_memory(LEAST_COMPILED_MIB)
        with off_clock():
            from knightboard.search.queens.matching import refute
        yield refute
    if is_narrow:
        with off_clock():
            from knightboard.solvers.queens import contest
        yield contest.solve
        return
    if may_repair:
        yield partial(queens_local.min_conflicts, restarts=30 if can_model else 100)
    if can_model:
        with off_clock():
            from knightboard.models import queens as model
        yield model.solve


def _is_crowded(problem: Queens) -> bool:
    free = problem.n - len(problem.placed)
    return sum(mask.bit_count() for mask in masks.of(problem)) < _LEAST_ROOM * free * free


def _suits_diagonals(problem: Queens) -> bool:
    """True for a large count in which most blocked squares lie on wholly blocked diagonals."""
    n, blocked = problem.n, problem.blocked
    is_large = n - len(problem.placed) >= _FEWEST_ROWS_BY_DIAGONALS
    if not is_large or n > backtracking.WIDEST_COMPILED or problem.wrap != "none":
        return False
    lines = [((1, row + column - n + 1), (-1, column - row)) for row, column in blocked]
    sizes = Counter(line for both in lines for line in both)
    closed = {line for line, size in sizes.items() if size == n - abs(line[1])}
    return 2 * sum(not closed.isdisjoint(both) for both in lines) > len(blocked)


def _short_repair(problem: Queens, run: Run) -> Answer:
    with off_clock():
        from knightboard.heuristics.queens.min_conflicts import min_conflicts, steps
    with interpreted():
        return min_conflicts(problem, run, 0, min(steps(problem.n, _SHORT_REPAIR), _SHORT_PATIENCE))


@on_squares
def count(problem: Queens, run: Run, *, unique: bool = False) -> Tally:
    why_not_join = "takes no constraints" if is_varied(problem) else join_limits.refuses(problem)
    if run.executor and why_not_join:
        raise InputError(
            f"only join runs on a cluster, and it {why_not_join}; leave out the scheduler"
        )
    if not why_not_join and (problem.n >= _SMALLEST_JOIN or run.executor):
        with off_clock():
            from knightboard.search.queens.join import counter
        return counter.count(problem, run, unique=unique)
    if reason := obstacle(problem):
        return Tally(0, reason=reason)
    if too_large_to_search(problem):
        _require_model(problem)
        with off_clock():
            from knightboard.models import queens as model
        return model.count(problem, run, unique=unique)
    if is_varied(problem):
        return exact.count(problem, run)
    if not unique and _suits_diagonals(problem):
        with off_clock():
            from knightboard.solvers.queens import by_diagonals
        if tally := by_diagonals.count(problem, run):
            return tally
    # A plain count searches one orientation in eight, which is worth one more row.
    is_small = _is_small(problem, bonus=is_plain(problem) and not unique)
    return backtracking.count(problem, run, unique=unique, compiled=not is_small)


@on_squares
def solutions(problem: Queens, run: Run, *, unique: bool = False) -> Iterator[list[int]]:
    if obstacle(problem):
        return
    if too_large_to_search(problem):
        _require_model(problem)
        with off_clock():
            from knightboard.models import queens as model
        yield from model.solutions(problem, run, unique=unique)
    elif is_varied(problem):
        yield from exact.solutions(problem, run)
    else:
        yield from backtracking.solutions(
            problem, run, unique=unique, compiled=not _is_small(problem)
        )


def _is_small(problem: Queens, bonus: int = 0) -> bool:
    """True if plain Python gets through every solution before the compiler would have loaded."""
    free = problem.n - len(problem.placed)
    return free <= _MOST_FREE_ROWS_UNCOMPILED + 2 * leaps(problem) + bonus


def _require_model(problem: Queens) -> None:
    if why := too_large_to_model(problem):
        raise InputError(
            f"too large to count or list: backtracking {too_large_to_search(problem)}, "
            f"and cpsat {why}"
        )
