"""`auto` for routes. What a plain route does not need is imported only on demand."""

from collections.abc import Iterator
from typing import Any

from knightboard.problems.budget import Run
from knightboard.problems.results import Answer, Tally
from knightboard.problems.routes.problem import ShortestPath
from knightboard.problems.terms.problem import is_varied
from knightboard.search.routes import shortest
from knightboard.solvers.entry import Solver
from knightboard.support.clock import off_clock


def solve(problem: ShortestPath, run: Run, *, cpsat: Solver) -> Answer:
    if not is_varied(problem):
        return shortest.auto(problem, run)
    with off_clock():
        from knightboard.solvers.path import varied
    return varied.solve(problem, run, cpsat)


def count(problem: ShortestPath, run: Run, *, unique: bool) -> Tally:
    with off_clock():
        from knightboard.search.routes import listing
    return listing.count(problem, run, unique=unique)


def solutions(problem: ShortestPath, run: Run, *, unique: bool) -> Iterator[Any]:
    with off_clock():
        from knightboard.search.routes import listing
    return listing.solutions(problem, run, unique=unique)


def ranked(problem: ShortestPath, run: Run) -> Iterator[Any]:
    with off_clock():
        from knightboard.search.routes import listing
    return listing.ranked(problem, run)
