"""`auto` for counting and listing tours: a cheap proof, a search, or `frontier`."""

import math
from collections.abc import Iterator
from contextlib import suppress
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
from knightboard.support.notices import notify

_SMALL = 36  # open squares; up to here the search may be over before an estimate is made
_SEARCH_SHARE = 0.1  # where tours are few, the search ends long before the estimate says
_ESTIMATE_SHARE = 0.3  # an order that takes longer to find is for a sweep that takes far longer
_MOST_MIB_SUGGESTED = 1 << 16
_NODES_A_SECOND, _LEAST_NODES = 5e6, 100_000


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

    def search(nodes: float = math.inf) -> Tally:
        return _by("backtracking", backtracking.count(problem, run, unique=unique, nodes=nodes))

    if problem.clues or too_large_to_plan(problem):
        return search()
    searched = search(_LEAST_NODES) if open_count(problem.board) <= _SMALL else None
    if searched and searched.complete:
        return searched
    with off_clock():
        from knightboard.search.frontier import tours as frontier
    seconds, mib = frontier.Estimate()
    with suppress(OutOfTime):
        seconds, mib = frontier.estimate(
            problem, run.part(run.budget.remaining() * _ESTIMATE_SHARE)
        )
    is_in_time = seconds < 2 * run.budget.remaining()
    is_in_reach = is_in_time and mib <= MEMORY_MIB
    if is_in_time and MEMORY_MIB < mib <= _MOST_MIB_SUGGESTED:
        notify(
            f"counting one by one, since frontier may need over {MEMORY_MIB:,} MiB; "
            "if you have more, use the solver frontier,memory=MIB"
        )
    if is_in_reach and (nodes := _SEARCH_SHARE * seconds * _NODES_A_SECOND) > _LEAST_NODES:
        searched = search(nodes)
        if searched.complete:
            return searched
    if is_in_reach:
        swept = _by("frontier", frontier.count(problem, run, unique=unique, memory=MEMORY_MIB))
        if swept.complete:
            return swept
    last = search()  # which ends at once if the time is over
    return last._replace(count=max(last.count, searched.count if searched else 0))


def _by(method: str, tally: Tally) -> Tally:
    return tally._replace(stats={"method": method, **(tally.stats or {})})


def solutions(problem: Tour, run: Run, *, unique: bool) -> Iterator[Any]:
    if not why_none(problem, run):
        yield from backtracking.solutions(problem, run, unique=unique)
