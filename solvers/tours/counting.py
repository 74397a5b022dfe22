"""`auto` for counting and listing tours: a cheap proof, a search, or `frontier`."""

from collections.abc import Iterator
from typing import Any

from knightboard.graphs.tours.graph import tour_graph
from knightboard.graphs.tours.proofs import by_graph
from knightboard.graphs.tours.theorems import by_theorem
from knightboard.problems.board import open_count
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.results import Tally
from knightboard.problems.tours.problem import Tour
from knightboard.search.tours import backtracking
from knightboard.solvers.board_limits import too_large_to_search
from knightboard.solvers.frontier import MEMORY_MIB, too_large_to_plan
from knightboard.support.clock import off_clock
from knightboard.support.errors import InputError

_SMALL = 36  # open squares; up to here the search, which remembers its subtrees, is as quick
_PATTERNS_A_SECOND = 5e7  # as the estimate counts them, which is up to twenty times too high
_MOST_SECONDS = 200.0  # a count that is put at more than this outgrows the memory
_SEARCH_SHARE = 0.1  # where tours are few, the search ends long before the estimate says
_LEAST_SEARCH = 0.02  # seconds


def why_none(problem: Tour, run: Run) -> str | None:
    """A cheap proof that there is nothing to count. Refuses what cannot be counted."""
    if reason := by_theorem(problem):
        return reason
    if why := too_large_to_search(problem):
        raise InputError(f"counting or listing tours {why}; use a smaller one")
    return by_graph(tour_graph(problem, run.budget))


def count(problem: Tour, run: Run, *, unique: bool) -> Tally:
    """`stats["method"]` names the solver that counted."""
    if reason := why_none(problem, run):
        return Tally(0, reason=reason)

    def search(run: Run) -> Tally:
        return _by("backtracking", backtracking.count(problem, run, unique=unique))

    if problem.clues or open_count(problem.board) <= _SMALL or too_large_to_plan(problem):
        return search(run)
    with off_clock():
        from knightboard.search.frontier import tours as frontier
    try:
        seconds = frontier.estimate(problem, run) / _PATTERNS_A_SECOND
    except OutOfTime:
        return search(run)
    if seconds > min(_MOST_SECONDS, 2 * run.budget.remaining()):
        return search(run)
    share = _SEARCH_SHARE * seconds
    searched = search(run.part(share)) if share >= _LEAST_SEARCH else None
    if searched and searched.complete:
        return searched
    swept = _by("frontier", frontier.count(problem, run, unique=unique, memory=MEMORY_MIB))
    if swept.complete or run.budget.expired():
        return swept if swept.complete else searched or swept
    return search(run)


def _by(method: str, tally: Tally) -> Tally:
    return tally._replace(stats={"method": method, **(tally.stats or {})})


def solutions(problem: Tour, run: Run, *, unique: bool) -> Iterator[Any]:
    if not why_none(problem, run):
        yield from backtracking.solutions(problem, run, unique=unique)
