"""`auto` for routes. What a plain route does not need is imported only on demand."""

from collections.abc import Iterator
from typing import Any

from knightboard.problems.budget import Run
from knightboard.problems.results import Answer, Tally
from knightboard.problems.routes.problem import ShortestPath
from knightboard.problems.terms.problem import is_varied
from knightboard.search.routes import shortest
from knightboard.solvers.entry import Solver
from knightboard.solvers.path.limits import beyond_labels
from knightboard.support.clock import off_clock
from knightboard.support.errors import InputError


def solve(problem: ShortestPath, run: Run, *, cpsat: Solver) -> Answer:
    if not is_varied(problem):
        return shortest.auto(problem, run)
    with off_clock():
        from knightboard.solvers.path import varied
    return varied.solve(problem, run, cpsat)


def count(problem: ShortestPath, run: Run, *, unique: bool) -> Tally:
    _require_listable(problem)
    with off_clock():
        from knightboard.search.routes import listing
    return listing.count(problem, run, unique=unique)


def solutions(problem: ShortestPath, run: Run, *, unique: bool) -> Iterator[Any]:
    _require_listable(problem)
    with off_clock():
        from knightboard.search.routes import listing
    return listing.solutions(problem, run, unique=unique)


def ranked(problem: ShortestPath, run: Run) -> Iterator[Any]:
    _require_listable(problem)
    with off_clock():
        from knightboard.search.routes import listing
    return listing.ranked(problem, run)


def _require_listable(problem: ShortestPath) -> None:
    if why := beyond_labels(problem):
        raise InputError(f"counting or listing these routes {why}; use a smaller board")
